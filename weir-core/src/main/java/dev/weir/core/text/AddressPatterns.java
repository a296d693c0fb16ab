package dev.weir.core.text;

import java.util.StringJoiner;

/** Holds patterns for e-mail addresses, URLs, IP addresses and UUIDs that all engines can run. */
final class AddressPatterns {
  private static final String HEX = "[0-9A-Fa-f]";
  private static final String GROUPED_UUID = HEX + "{8}(?:-" + HEX + "{4}){3}-" + HEX + "{12}";
  static final String UUID = GROUPED_UUID + "|[{]" + GROUPED_UUID + "[}]|" + HEX + "{32}";

  private static final String OCTET = "(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
  static final String IPV4 = OCTET + "(?:[.]" + OCTET + "){3}";
  static final String IPV6 = ipv6();

  // Not every engine has \p{L}. These blocks hold the scripts, and leave out the odd spaces,
  // punctuation and emoji that pasted text brings along.
  private static final String LETTERS =
      "A-Za-z"
          + range(0xC0, 0x167F)
          + range(0x1681, 0x1FFF)
          + range(0x2C00, 0x2DFF)
          + range(0x3005, 0xD7FF)
          + range(0x10000, 0x1EFFF)
          + range(0x20000, 0x3FFFF);
  private static final String LETTER = "[" + LETTERS + "]";
  private static final String EDGE = "[0-9" + LETTERS + "]";
  private static final String INNER = "[0-9" + LETTERS + "-]";

  private static final String ATOM = "[0-9" + LETTERS + "!#$%&'*+/=?^_`{|}~-]+";
  private static final String MAIL_HOST =
      "(?:" + EDGE + "(?:" + INNER + "{0,61}" + EDGE + ")?[.])+" + LETTER + INNER + "{0,61}" + EDGE;
  static final String EMAIL = ATOM + "(?:[.]" + ATOM + ")*@" + MAIL_HOST;
  static final String SHORT_MAILBOX = "[^@]{1,64}@[^@]*";

  private static final String NOT_IN_URL =
      "\\x00-\\x20\\x7F<>\""
          + range(0x80, 0xA0)
          + range(0x2000, 0x200B)
          + range(0x2028, 0x202F)
          + range(0x3000, 0x3000)
          + range(0xFEFF, 0xFEFF);
  // Underscores break the rules for host names, but real hosts and buckets have them.
  private static final String LABEL_EDGE = "[0-9_" + LETTERS + "]";
  private static final String LABEL_REST = "(?:[0-9_" + LETTERS + "-]*" + LABEL_EDGE + ")?";
  // The last label holds a letter, or 999.1.1.1 would pass as a name.
  private static final String HOST_NAME =
      "(?:" + LABEL_EDGE + LABEL_REST + "[.])*(?:[0-9_][0-9_-]*)?" + LETTER + LABEL_REST + "[.]?";
  private static final String PORT =
      "(?:6553[0-5]|655[0-2][0-9]|65[0-4][0-9]{2}|6[0-4][0-9]{3}|[1-5][0-9]{4}|[0-9]{1,4})";
  static final String URL =
      "[A-Za-z][A-Za-z0-9+.-]*://"
          + ("(?:[^" + NOT_IN_URL + "/?#@]+@)?")
          + ("(?:" + HOST_NAME + "|" + IPV4 + "|\\[(?:" + IPV6 + ")\\])")
          + ("(?::" + PORT + ")?")
          + ("(?:[/?#][^" + NOT_IN_URL + "]*)?");

  private AddressPatterns() {}

  private static String range(int first, int last) {
    return Character.toString(first) + "-" + Character.toString(last);
  }

  /** Matches eight groups, or at most seven around {@code ::}. IPv4 may stand for the last two. */
  private static String ipv6() {
    String group = HEX + "{1,4}";
    StringJoiner forms = new StringJoiner("|");
    forms.add("(?:" + group + ":){6}(?:" + group + ":" + group + "|" + IPV4 + ")");
    for (int before = 0; before <= 7; before++) {
      int room = 7 - before;
      String head = before == 0 ? "::" : "(?:" + group + ":){" + before + "}:";
      forms.add(room == 0 ? head : head + "(?:" + upTo(room - 1, group) + group + ")?");
      if (room >= 2) {
        forms.add(head + upTo(room - 2, group) + IPV4);
      }
    }
    return forms.toString();
  }

  private static String upTo(int count, String group) {
    return "(?:" + group + ":){0," + count + "}";
  }
}
