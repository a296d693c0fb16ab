package dev.weir.core.input;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells a label that says which delivery a path belongs to, such as {@code day=2026-03-01} or
 * {@code run_id=7}, from one that divides a delivery, such as {@code region=east} or {@code
 * store=7}.
 */
public final class PathLabels {
  /** Matches the words by which people mark a file as a later version. */
  public static final String REVISION =
      "(?:v|ver|version|rev)[-_ ]?\\d+|(?:correct(?:ed|ions?)|fix(?:ed)?|final|revised|amended"
          + "|re-?sen[dt]|rerun|redo)(?!\\p{L})";

  /**
   * Finds the number by which Spark, Hadoop, Hive, Beam, Redshift, Snowflake and BigQuery name a
   * part of an export. The name must be in lower case, and may have # in place of an id.
   */
  public static final Pattern PART =
      Pattern.compile(
          "(?:(?<![a-z0-9])(?:(?:part[-_ ]?)?(?<index>\\d+)[-_ ]?of[-_ ]?(?<total>\\d{1,6})"
              + "|(?:part|shard|chunk|slice|split|segment|page)[-_. ]?(?:[mr]-)?\\d{1,6}"
              + "|data_\\d+_\\d+_\\d+|00\\d{4}_\\d+)"
              + "|(?<!\\d)(?:\\d{4}_part_\\d+|0{8}\\d{4})"
              + "|(?<=#_)\\d+_\\d+_\\d+|(?<=[a-z]_)0_\\d+_\\d+)(?!\\d)");

  private static final Pattern NAME =
      Pattern.compile(
          "n|no|nr|num|number|(.*_)?(date|datetime|dt|ds|day|night|week|month|quarter|year|period"
              + "|hour|hr|minute|time|timestamp|ts|run|job|batch|seq|sequence|offset|lsn|snapshot"
              + "|version|revision|release|drop|delivery|load|export|extract|file)"
              + "(_?(id|key|no|nr|num|number))?");
  private static final Pattern DATE =
      Pattern.compile(
          "(?i)(19|20)\\d\\d([-_.]\\d\\d?|[-_.]?[qw]\\d+|[01]\\d[0-3]\\d)(\\D.*|\\d{2,6})?"
              + "|\\d\\d?([-_.])\\d\\d?\\5\\d{2,4}.*|\\d\\d?.?[a-z]{3,9}.?(19|20)\\d\\d"
              + "|[0-3]\\d[0-3]\\d(19|20)\\d\\d");

  private static final Pattern DAY = Pattern.compile("(19|20)\\d\\d([-_.]?)[01]\\d\\2[0-3]\\d");

  private PathLabels() {}

  public static boolean isPosition(String name, @Nullable String text) {
    String words = name.replaceAll("(?<=[a-z])(?=[A-Z])|[- ]", "_").toLowerCase(Locale.ROOT);
    return NAME.matcher(words).matches() || (text != null && DATE.matcher(text).matches());
  }

  /** Tells whether a file is named like one part of an export. */
  public static boolean isPart(String path) {
    return PART.matcher(DataFile.baseName(path).toLowerCase(Locale.ROOT)).find();
  }

  /** Tells whether a folder is named like {@code region=east}, and states no position. */
  public static boolean isPartition(String folder) {
    int sign = folder.indexOf('=');
    return sign > 0 && !isPosition(folder.substring(0, sign), folder.substring(sign + 1));
  }

  /** Tells whether a folder is named like {@code 2026-03-01} or {@code day=2026-03-01}. */
  public static boolean isDay(String folder) {
    return DAY.matcher(folder).find();
  }
}
