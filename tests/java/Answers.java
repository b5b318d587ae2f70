// Records what Java 17 does with seeded random patterns, for tests/unit/test_pattern.c:
//
//     java tests/java/Answers.java SEED PATTERNS >tests/java/answers.txt
//
// A line is "T" and a text, or a pattern's answer, a tab and the pattern. The answer is
//     !        if Java refuses the pattern;
//     =HASH    the hash of what it leaves of each text, with an LF after each;
//     *HASH    likewise, for one text of every code point but the surrogates, CR and LF;
//     ~HASH... if Java breaks a character or throws on some text: a hash for each text, or "-".
// A hash is String.hashCode()'s, taken over UTF-8.

import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.function.Supplier;
import java.util.regex.*;

public class Answers {
    static final String[] COMMON = split("a a a b b c A B 1 _ - , . \s \s");
    static final String[] RARE = split("s S k K i I 7 & ] } # : ^ < > @ \t \f \013 \u00e9 \u00c9 "
        + "\u00df \u1e9e \u017f \u212a \u0130 \u0131 \u00b5 \u03bc \u03c3 \u03c2 \u03a3 \u01c5 \u0301 "
        + "\u0085 \u2028 \u2029 \u00a0 \u0663 \u4e2d \u200d \ud83d\ude00 \ud835\udc00 \ud801\udc00 "
        + "\ud801\udc28 \ud834\udd67 \ud83e\udee0");
    static final String[] ESCAPES = split("\\. \\- \\\\ \\] \\[ \\& \\t \\n \\x61 \\x{1F600} \\0141 "
        + "\\u00e9 \\ud83d\\ude00 \\ud83d \\ude00 \\cI \\e \\Qa.\\E \\Q1]\\E \\Q\\E \\N{COMMA} \\\u00e9");
    static final String[] CLASSES = split("\\w \\w \\W \\d \\D \\s \\S \\h \\H \\v \\V \\pL \\PL "
        + "\\p{Lu} \\P{Ll} \\p{Punct} \\p{Lower} \\p{Alpha} \\p{IsLatin} \\p{InGreek} \\p{So} \\p{M} "
        + "\\p{IsUppercase} \\p{C} \\p{javaLowerCase}");
    static final String[] RANGES = split("a-c a-z A-Z 0-9 +-- Z-a \\x00-\\x7f \u00e0-\u00ff "
        + "\u0391-\u03a9 \\u0080-\\uffff \\ud800-\\udfff \\x{10000}-\\x{10ffff} \\t-\\v");
    static final String[] ANCHORS = split("^ $ ^ $ \\b \\b \\b \\B \\A \\z \\Z \\G \\R");
    static final String[] FLAGS = split("i i iu iU U m s d md x -i i-u");
    static final String[] GROUPS = split("( ( ( (?: (?: (?> (?= (?! (?<= (?<! (?<n>");
    static final String[] REPEATS = split("* * + + + ? ? {2} {1} {0} {0,2} {1,3} {2,}");
    static final String[] JUNK = split("[ ] [ ] ^ - - & && ( ) (? { } {1} , \\ \\Q \\E | * + ? : \s "
        + "# a b 1 \\w \\s \\v \\1 \\p \\x \\0 \\c < > = . (?x)");
    static final String[] BY_HAND = split("[^\\w-\\s] [^\\s-\\w] [^\\w&\\s] [\\d-\\s] [^\\p{L}-\\s] "
        + "[[:punct:]] (?i)ss (?i)\u00e9 (?iu)\u00df (?iu)a\u00df \\pL \\{.*} } (?iU) [+--] [:,.:] "
        + "<[^>]*> https?://\\S+ \\S+@\\S+ (?i)\\b(\\w+)\\s+\\1\\b (.)\\1+ (?i)(.)\\1 \\P{L}* "
        + "\\B. (?!^). (.)(?!\\1) (?=b){2}c*b (?>\\W+.|){1}+,. (?<=.\\b).");
    static final String[] PROPERTIES = split("L Lu Ll Lt Lm Lo LC LD L1 M Mn Me Mc N Nd Nl No Z Zs Zl "
        + "Zp C Cn Cc Cf Co Cs P Pd Ps Pe Pc Po Pi Pf S Sm Sc Sk So all ASCII javaLowerCase "
        + "javaUpperCase javaTitleCase javaAlphabetic javaIdeographic javaDigit javaDefined javaLetter "
        + "javaLetterOrDigit javaJavaIdentifierStart javaJavaIdentifierPart javaUnicodeIdentifierStart "
        + "javaUnicodeIdentifierPart javaIdentifierIgnorable javaSpaceChar javaWhitespace "
        + "javaISOControl javaMirrored IsAlphabetic IsAssigned IsControl IsHex_Digit IsIdeographic "
        + "IsJoin_Control IsLetter IsLowercase IsUppercase IsTitlecase IsNoncharacter_Code_Point "
        + "IsPunctuation IsWhite_Space IsWord IsLatin IsHan IsCommon IsInherited IsUnknown sc=Arab "
        + "InGreek InCJKUnifiedIdeographs blk=Basic_Latin InAhom InTangutSupplement "
        + "InEgyptianHieroglyphFormatControls gc=Lu");
    static final String[] POSIX = split("Alnum Alpha Blank Cntrl Digit Graph Lower Print Punct Space "
        + "Upper XDigit");

    static final PrintStream out = new PrintStream(System.out, false, StandardCharsets.UTF_8);
    static final List<String> texts = new ArrayList<>(List.of("well-known a,b end", "stra\u00dfe",
        "\u00c9t\u00e9 a\u1e9e", "<b>a {b} a@b http://c/ The the"));
    static Random random;

    // A space between two others is a word.
    static String[] split(String words) {
        return Arrays.stream(words.replace("  ", " \0").split(" "))
            .map(word -> word.replace('\0', ' ')).toArray(String[]::new);
    }

    static String pick(String... from) {
        return from[random.nextInt(from.length)];
    }

    static boolean oneIn(int n) {
        return random.nextInt(n) == 0;
    }

    static String some(int most, Supplier<String> part) {
        StringBuilder all = new StringBuilder();
        for (int n = 1 + random.nextInt(most); n > 0; n--)
            all.append(part.get());
        return all.toString();
    }

    static String letter() {
        return pick(oneIn(4) ? RARE : COMMON);
    }

    static String brackets(int depth) {
        return pick("[", "[", "[^") + some(4, () -> switch (random.nextInt(10)) {
            case 0, 1 -> pick(CLASSES);
            case 2, 3 -> pick(RANGES);
            case 4 -> pick(ESCAPES);
            case 5 -> depth > 0 ? pick("", "&&") + brackets(depth - 1) : "&&" + pick(CLASSES);
            default -> letter();
        }) + "]";
    }

    static String atom(int depth) {
        return switch (random.nextInt(depth > 0 ? 17 : 12)) {
            case 0, 1 -> pick(CLASSES);
            case 2 -> brackets(2);
            case 3 -> pick(ANCHORS);
            case 4 -> pick(".", ".", pick(ESCAPES));
            case 5, 6, 7, 8, 9, 10, 11 -> letter();
            default -> (oneIn(10) ? "(?" + pick(FLAGS) + ":" : pick(GROUPS)) + choice(depth - 1) + ")";
        };
    }

    static String sequence(int depth) {
        return some(3, () -> atom(depth) + (oneIn(3) ? pick(REPEATS) + pick("", "", "?", "+") : ""));
    }

    static String choice(int depth) {
        return sequence(depth) + (oneIn(4) ? "|" + (oneIn(5) ? "" : choice(depth)) : "");
    }

    static String withReference() {
        String group = pick("(", "(?<n>") + choice(0) + ")" + pick("", "", "", pick(REPEATS));
        String before = oneIn(3) ? pick(GROUPS) + group + pick("", "|a") + ")" : group;
        String all = before + (oneIn(2) ? sequence(0) : "") + pick("\\1", "\\1", "\\2", "\\k<n>")
            + pick("", "", pick(REPEATS));
        return oneIn(3) ? pick(GROUPS) + all + ")" + pick("", pick(REPEATS)) + atom(0) : all;
    }

    static String pattern() {
        return (oneIn(3) ? "(?" + pick(FLAGS) + ")" : "") + switch (random.nextInt(10)) {
            case 0 -> some(7, () -> pick(JUNK));
            case 1 -> "[" + some(6, () -> pick(JUNK)) + "]";
            case 2 -> brackets(2);
            case 3 -> withReference();
            case 4 -> pick("(?<=", "(?<!") + choice(1) + ")" + atom(0);
            default -> choice(random.nextInt(4));
        };
    }

    static String hash(String text) {
        int hash = 0;
        for (byte b : text.getBytes(StandardCharsets.UTF_8))
            hash = 31 * hash + (b & 0xff);
        return Integer.toHexString(hash);
    }

    // Null if Java throws, or leaves half of a character.
    static String left(Pattern pattern, String text) {
        try {
            String left = pattern.matcher(text).replaceAll("");
            return left.codePoints().anyMatch(c -> c >= 0xd800 && c <= 0xdfff) ? null : left + "\n";
        } catch (RuntimeException e) {
            return null;
        }
    }

    static String answer(String source) {
        try {
            Pattern pattern = Pattern.compile(source);
            List<String> lefts = texts.stream().map(text -> left(pattern, text)).toList();
            return !lefts.contains(null) ? "=" + hash(String.join("", lefts))
                : "~" + String.join(" ", lefts.stream().map(x -> x == null ? "-" : hash(x)).toList());
        } catch (PatternSyntaxException e) {
            return "!";
        }
    }

    static void answerForEveryCharacter() {
        StringBuilder all = new StringBuilder();
        for (int c = 0; c <= Character.MAX_CODE_POINT; c++)
            if (c != '\r' && c != '\n' && (c < 0xd800 || c > 0xdfff))
                all.appendCodePoint(c);
        List<String> sources = new ArrayList<>(List.of(split("\\h \\v (?U)\\w (?U)\\s . (?i)\\p{Lu} "
            + "(?iU)\\p{Lower} (?iu)[a-\u024f] (?iu)[\u0250-\u1fff] (?iu)[\u2c00-\u2c2f] (?iu)[\ua640-\ua7c0]")));
        for (String name : PROPERTIES)
            sources.add("\\p{" + name + "}");
        for (String name : POSIX)
            sources.addAll(List.of("\\p{" + name + "}", "(?U)\\p{" + name + "}"));
        for (String source : sources)
            out.println("*" + hash(all.toString().replaceAll(source, "") + "\n") + "\t" + source);
    }

    public static void main(String[] args) {
        if (Runtime.version().feature() != 17)
            throw new IllegalStateException("this needs Java 17");
        random = new Random(Long.parseLong(args[0]));
        while (texts.size() < 40) {
            String[] few = {letter(), letter(), pick(RARE), pick(RARE)};
            texts.add(texts.size() % 2 == 0 ? some(24, Answers::letter) : some(10, () -> pick(few)));
        }
        texts.forEach(text -> out.println("T" + text));
        Set<String> sources = new LinkedHashSet<>(List.of(BY_HAND));
        while (sources.size() < Integer.parseInt(args[1]))
            sources.add(pattern());
        sources.forEach(source -> out.println(answer(source) + "\t" + source));
        answerForEveryCharacter();
        out.flush();
    }
}
