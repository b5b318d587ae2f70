#include "kernel/kernel.h"

#include "base/error.h"

extern const MpwcKernel mpwc_kernel_avx512, mpwc_kernel_avx2, mpwc_kernel_neon,
    mpwc_kernel_portable;

void mpwc_kernels(const MpwcKernel *kernels[MPWC_KERNELS_MAX])
{
#if defined(__x86_64__)
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                __builtin_cpu_supports("aes");
    /* Every CPU with both VBMI2 and GFNI has VAES, which older compilers cannot ask about. */
    if (avx2 && __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("gfni") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq"))
        *kernels++ = &mpwc_kernel_avx512;
    if (avx2)
        *kernels++ = &mpwc_kernel_avx2;
#elif defined(__AARCH64EL__)
    *kernels++ = &mpwc_kernel_neon;
#endif
    *kernels++ = &mpwc_kernel_portable;
    *kernels = NULL;
}

const MpwcKernel *mpwc_kernel_choose(const char *name, GError **error)
{
    const MpwcKernel *kernels[MPWC_KERNELS_MAX];
    mpwc_kernels(kernels);
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; kernels[i] != NULL; i++) {
        if (name == NULL || g_str_equal(name, kernels[i]->name))
            return kernels[i];
        g_string_append_printf(names, " %s", kernels[i]->name);
    }
    mpwc_fail(error, MPWC_ERROR_USAGE, "MPWC_KERNEL=%s: this CPU runs only:%s", name, names->str);
    return NULL;
}
