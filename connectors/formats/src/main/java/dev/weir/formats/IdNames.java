package dev.weir.formats;

import java.util.regex.Pattern;

/** Recognises the names of columns whose numbers label a record, and measure nothing. */
public final class IdNames {
  private static final Pattern ID =
      Pattern.compile(
          "(?i:(.*[ _-])?(id|key|no|nr|number|code|zip)[.]?"
              + "|(fiscal[ _-])?(year|quarter|month|week))|.*[a-z](Id|ID|No)|.*#");

  private IdNames() {}

  public static boolean matches(String name) {
    return ID.matcher(name).matches();
  }
}
