package dev.weir.spark;

import dev.weir.core.WeirException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Gives Weir a session of its own, so that the user's settings decide no verdict and Weir's views
 * and functions never enter the user's session.
 */
final class SparkSessions {
  /** These settings fix what SQL means, except for the last few, which save time. */
  private static final Map<String, String> SETTINGS =
      Map.ofEntries(
          Map.entry("ansi.enabled", "true"),
          Map.entry("ansi.doubleQuotedIdentifiers", "true"),
          Map.entry("ansi.enforceReservedKeywords", "false"),
          Map.entry("caseSensitive", "false"),
          Map.entry("session.timeZone", "UTC"),
          Map.entry("timestampType", "TIMESTAMP_LTZ"),
          Map.entry("variable.substitute", "false"),
          Map.entry("runSQLOnFiles", "false"),
          Map.entry("parser.escapedStringLiterals", "false"),
          Map.entry("parser.quotedRegexColumnNames", "false"),
          Map.entry("decimalOperations.allowPrecisionLoss", "true"),
          Map.entry("legacy.decimal.retainFractionDigitsOnTruncate", "false"),
          Map.entry("legacy.statisticalAggregate", "false"),
          Map.entry("legacy.allowHashOnMapType", "true"),
          Map.entry("datetime.java8API.enabled", "true"),
          Map.entry("codegen.aggregate.fastHashMap.capacityBit", "17"),
          // Spark describes each plan for its listeners, which takes longer than planning ours.
          Map.entry("ui.explainMode", "simple"),
          Map.entry("maxPlanStringLength", "10000"));

  private SparkSessions() {}

  /** Returns a new session with the resources, functions and tuning of the user's. */
  static SparkSession cloneOf(SparkSession users) {
    SparkSession own = (SparkSession) call(users.getClass(), "cloneSession", users);
    SETTINGS.forEach(
        (key, value) -> {
          // Spark warns of some settings whenever they are set.
          if (!value.equals(current(own, "spark.sql." + key))) {
            own.conf().set("spark.sql." + key, value);
          }
        });
    return own;
  }

  private static String current(SparkSession spark, String key) {
    try {
      return spark.conf().get(key);
    } catch (java.util.NoSuchElementException notInThisVersion) {
      return "";
    }
  }

  /** Returns the same rows as a frame of another session. */
  @SuppressWarnings("unchecked") // That is what ofRows returns.
  static Dataset<Row> move(Dataset<Row> frame, SparkSession to) {
    return (Dataset<Row>)
        call(frame.getClass(), "ofRows", null, to, frame.queryExecution().analyzed());
  }

  /** Calls by reflection, because Spark 4 moved these methods to other classes. */
  private static Object call(
      Class<?> owner, String name, @Nullable Object target, Object... arguments) {
    for (Method method : owner.getMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
        try {
          return method.invoke(target, arguments);
        } catch (InvocationTargetException | IllegalAccessException e) {
          throw SparkErrors.translate(e);
        }
      }
    }
    throw WeirException.couldNotRun(
        "Weir runs in the driver of Spark 3.5 or 4, and cannot use "
            + owner.getName()
            + ". Use a classic session, not Spark Connect.");
  }
}
