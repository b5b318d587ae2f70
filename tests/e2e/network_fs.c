/* Preloaded into mpwc, this makes local files look as an NFS client may see those of a btrfs
 * server: all directories have one inode number, and a file has half its size, and an older time,
 * until it is opened. MOCK_TYPE is the type that statfs() gives. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

int fstatat(int fd, const char *file, struct stat *buf, int flag)
{
    int result = REAL(fstatat)(fd, file, buf, flag);
    if (result == 0 && S_ISDIR(buf->st_mode))
        buf->st_ino = 256;
    if (result == 0 && S_ISREG(buf->st_mode) && getenv("MOCK_TYPE") != NULL) {
        buf->st_size /= 2;
        buf->st_mtim.tv_sec--;
    }
    return result;
}

int stat(const char *file, struct stat *buf)
{
    return fstatat(AT_FDCWD, file, buf, 0);
}

int statfs(const char *file, struct statfs *buf)
{
    int result = REAL(statfs)(file, buf);
    const char *type = getenv("MOCK_TYPE");
    if (type != NULL)
        buf->f_type = strtol(type, NULL, 0);
    return result;
}
