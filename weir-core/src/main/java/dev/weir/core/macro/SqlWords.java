package dev.weir.core.macro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Set;

/** Lists the words that SQL has taken, in lower case. */
final class SqlWords {
  /** These can name neither a macro nor a parameter. */
  static final Set<String> RESERVED =
      words(
          "all and any array as asc between both by case cast collate cross desc distinct else end"
              + " except exists false fetch for from group having ilike in inner intersect interval"
              + " into is join lambda lateral leading like limit not null offset on or order over"
              + " pivot qualify select similar some table then to trailing true union unpivot using"
              + " values when where window with");

  /** These stand before a bracket as a function does, and are in no catalog of functions. */
  private static final Set<String> CALLED =
      words(
          "bit char character coalesce columns cube dec decimal enum exclude extract filter float"
              + " grouping if ifnull materialized numeric overlay percentile_cont percentile_disc"
              + " rename rollup sample sets struct tablesample time timestamp try try_cast unnest"
              + " varchar");

  static final Set<String> TYPES =
      words(
          "bigint binary bit blob bool boolean char date datetime dec decimal double float int"
              + " integer json long numeric real smallint string text time timestamp timestamptz"
              + " tinyint uuid varchar");

  static final Set<String> UNITS =
      words(
          "century day days decade dow doy epoch hour hours microsecond microseconds millisecond"
              + " milliseconds minute minutes month months quarter second seconds timezone week"
              + " weeks year years");

  /** Both words of each pair may name a column, and together they are syntax. */
  static final Set<String> PHRASES =
      Set.of(
          "at time",
          "time zone",
          "nulls first",
          "nulls last",
          "current row",
          "double precision",
          "unbounded preceding",
          "unbounded following",
          "partition by",
          "left join",
          "right join",
          "full join",
          "ignore nulls",
          "rows unbounded",
          "range unbounded");

  /** These are DuckDB's, which a test holds equal to its catalog. */
  private static final Set<String> FUNCTIONS = resource("functions.txt");

  private SqlWords() {}

  static boolean isFunction(String word) {
    return FUNCTIONS.contains(word) || CALLED.contains(word);
  }

  private static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+"));
  }

  private static Set<String> resource(String name) {
    try (InputStream in = requireNonNull(SqlWords.class.getResourceAsStream(name), name)) {
      return words(new String(in.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
