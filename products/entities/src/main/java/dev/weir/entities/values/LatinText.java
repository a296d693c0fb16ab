package dev.weir.entities.values;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Brings text in any case, and in Cyrillic or Latin letters, to one plain spelling. */
public final class LatinText {
  private static final String CYRILLIC = "абвгдеёжзийклмнопрстуфхцчшщъыьэюяіїєґўәғқңөұүһ";
  private static final String[] ROMANISED =
      "a,b,v,g,d,e,e,zh,z,i,i,k,l,m,n,o,p,r,s,t,u,f,kh,ts,ch,sh,shch,,y,,e,iu,ia,i,i,e,g,u,a,g,k,n,o,u,u,h"
          .split(",", -1);
  private static final String UNACCENTED = "ßæœøłđðþı";
  private static final String[] PLAIN = {"ss", "ae", "oe", "o", "l", "d", "d", "th", "i"};
  private static final String LATIN_TWINS = "aeopcyxkmthb";
  private static final String CYRILLIC_TWINS = "аеорсухкмтнв";
  private static final Pattern HTML_ENTITY = Pattern.compile("&(?:#([0-9]{2,4})|[a-z]{2,6});");

  /** The systems of romanisation disagree on these. Each is followed by what it becomes. */
  private static final String[] SOUNDS =
      "shch sh sch sh shh sh tch ch kh h ph f x ks w v q k tz c ts c tc c cz c y i j i c k"
          .split(" ", -1);

  private LatinText() {}

  /** Returns lower-case words of letters and digits, with one space between them. */
  static String words(String text) {
    String lower = withoutEntities(text).toLowerCase(Locale.ROOT);
    StringBuilder out = new StringBuilder(lower.length());
    String letters = isAscii(lower) ? lower : romanise(lower);
    for (int i = 0; i < letters.length(); i++) {
      char c = letters.charAt(i);
      if (Character.isLetterOrDigit(c)) {
        out.append(c);
      } else if ("'’`ʹʺ".indexOf(c) < 0 && !out.isEmpty() && out.charAt(out.length() - 1) != ' ') {
        out.append(' ');
      }
    }
    return out.toString().stripTrailing();
  }

  /** Returns words that are equal if they sound alike, as Юрий, Yuriy, Iurii and Jurij do. */
  static String sounds(String text) {
    String folded = (" " + words(text)).replace(" ye", " e");
    for (int i = 0; i < SOUNDS.length; i += 2) {
      folded = folded.replace(SOUNDS[i], SOUNDS[i + 1]);
    }
    StringBuilder out = new StringBuilder(folded.length());
    char last = ' ';
    for (int i = 1; i < folded.length(); i++) {
      char c = folded.charAt(i);
      // Within a word ie and io are ways to write е and ё. At its start they are Jen and Jon.
      if (last == 'i'
          && (c == 'e' || c == 'o')
          && out.length() > 1
          && out.charAt(out.length() - 2) != ' ') {
        out.setLength(out.length() - 1);
        last = out.charAt(out.length() - 1);
        c = 'e';
      }
      if (c != last || Character.isDigit(c)) {
        out.append(c);
      }
      last = c;
    }
    return out.toString();
  }

  /** Keeps only letters and digits. A Cyrillic letter stands for the Latin one it looks like. */
  static String code(String text) {
    return words(swap(text.toLowerCase(Locale.ROOT), CYRILLIC_TWINS, LATIN_TWINS)).replace(" ", "");
  }

  /** Splits a text that has one space between its words. */
  public static List<String> split(String words) {
    return words.isEmpty() ? List.of() : Arrays.asList(words.split(" ", -1));
  }

  private static String withoutEntities(String text) {
    return text.indexOf('&') < 0 ? text : HTML_ENTITY.matcher(text).replaceAll(LatinText::decoded);
  }

  private static String decoded(MatchResult entity) {
    String code = entity.group(1);
    return code == null
        ? " "
        : Matcher.quoteReplacement(Character.toString(Integer.parseInt(code)));
  }

  private static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 127) {
        return false;
      }
    }
    return true;
  }

  private static String romanise(String lower) {
    String text = Normalizer.normalize(lower.replace('№', ' '), Normalizer.Form.NFKD);
    StringBuilder out = new StringBuilder(text.length() + 8);
    int start = 0;
    for (int end = 0; end <= text.length(); end++) {
      if (end == text.length() || text.charAt(end) < 'A') {
        appendWord(inOneAlphabet(text.substring(start, end)), out);
        out.append(text, end, Math.min(end + 1, text.length()));
        start = end + 1;
      }
    }
    return out.toString();
  }

  private static void appendWord(String word, StringBuilder out) {
    for (int i = 0; i < word.length(); i++) {
      char c = word.charAt(i);
      int cyrillic = c < 128 ? -1 : CYRILLIC.indexOf(c);
      if (cyrillic >= 0) {
        out.append(ROMANISED[cyrillic]);
      } else if (UNACCENTED.indexOf(c) >= 0) {
        out.append(PLAIN[UNACCENTED.indexOf(c)]);
      } else if (Character.getType(c) != Character.NON_SPACING_MARK
          && Character.getType(c) != Character.FORMAT) {
        out.append(c);
      }
    }
  }

  /** A word may hold letters of the other alphabet that only look right. */
  private static String inOneAlphabet(String word) {
    int latin = 0;
    int cyrillic = 0;
    boolean isSurelyCyrillic = false;
    for (int i = 0; i < word.length(); i++) {
      char c = word.charAt(i);
      if (c >= 'a' && c <= 'z') {
        latin++;
      } else if (c >= 'а' && c <= 'я') {
        cyrillic++;
        isSurelyCyrillic |= CYRILLIC_TWINS.indexOf(c) < 0;
      }
    }
    if (latin == 0 || cyrillic == 0) {
      return word;
    }
    return isSurelyCyrillic || cyrillic > latin
        ? swap(word, LATIN_TWINS, CYRILLIC_TWINS)
        : swap(word, CYRILLIC_TWINS, LATIN_TWINS);
  }

  private static String swap(String text, String from, String to) {
    char[] letters = text.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      int twin = from.indexOf(letters[i]);
      letters[i] = twin < 0 ? letters[i] : to.charAt(twin);
    }
    return new String(letters);
  }
}
