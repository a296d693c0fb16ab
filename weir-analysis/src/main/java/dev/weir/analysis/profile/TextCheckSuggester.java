package dev.weir.analysis.profile;

import dev.weir.core.Names;
import dev.weir.core.config.YamlWriter;
import dev.weir.core.profile.ColumnProfile;
import dev.weir.core.sql.ValueOrder;
import dev.weir.core.text.TextFormat;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Suggests checks of a column's value set, well-known format or pattern. */
final class TextCheckSuggester {
  static final int MOST_IN_SET = 25;
  private static final int MOST_CHOSEN = 12;
  private static final int ROWS_TO_TRUST_WORDS = 200;
  private static final int LONGEST_IN_SET = 60;
  private static final int ROWS_PER_VALUE = 5;
  private static final int LEAST_VALUES = 30;
  private static final int LEAST_STATUSES = 10;
  private static final double RARE = 0.02;
  private static final int MOST_RUNS = 8;
  private static final double MOST = 0.8;
  private static final Pattern RUN = Pattern.compile("[0-9]+|[A-Z]+|[a-z]+|[-_./:# ]");
  private static final Pattern PREFIX = Pattern.compile("[A-Za-z]{2,}[-_]?(?=[0-9])");

  /** Each format has words that a column's name must hold, as codes can also fit by chance. */
  private static final List<Map.Entry<TextFormat, String>> FORMATS =
      List.of(
          Map.entry(TextFormat.EMAIL, ".*"),
          Map.entry(TextFormat.URL, ".*"),
          Map.entry(TextFormat.UUID, ".*"),
          Map.entry(TextFormat.IBAN, ".*"),
          Map.entry(TextFormat.PHONE, ".*"),
          Map.entry(TextFormat.IP, "ip|addr|address|host|client|src|dst"),
          Map.entry(TextFormat.CARD, "card|pan|cc"),
          Map.entry(TextFormat.INN, "inn|инн"),
          Map.entry(TextFormat.OGRN, "ogrn|огрн"),
          Map.entry(TextFormat.SNILS, "snils|снилс"),
          Map.entry(TextFormat.COUNTRY, "country|nationality|страна"),
          Map.entry(TextFormat.COUNTRY_ALPHA3, "country|nationality|страна"),
          Map.entry(TextFormat.CURRENCY, "currency|ccy|валюта"));

  private TextCheckSuggester() {}

  static Optional<DraftCheck> format(ProfiledTable profiled, ProfiledTable.Column column) {
    for (Map.Entry<TextFormat, String> entry : FORMATS) {
      TextFormat format = entry.getKey();
      if (column.type().isText()
          && column.formats().share(format) >= MOST
          && column.words().has(entry.getValue())) {
        double share = profiled.failing(column, text -> format.accepts(text, null));
        String why = share == 0 ? "" : "up to " + percent(share) + " of a file's values fail today";
        // Valid telephone numbers come and go with the numbering plans.
        boolean sure = format != TextFormat.PHONE && column.distinct() > 1;
        String check = "format: " + Names.of(format);
        return Optional.of(DraftCheck.allowing(check, share, column.values(), sure, why));
      }
    }
    return Optional.empty();
  }

  static Optional<DraftCheck> set(ProfiledTable profiled, ProfiledTable.Column column) {
    boolean isStatus = column.words().isStatus();
    long distinct = column.distinct();
    if (!(column.type().isText() || (isStatus && column.type().isInteger()))
        || distinct > MOST_IN_SET
        || column.values() < distinct * (isStatus ? 2 : ROWS_PER_VALUE)
        || Objects.requireNonNullElse(column.profile().maxLength(), 0L) > LONGEST_IN_SET
        || column.words().endsIn("notes?|comments?|description|remarks?|message|text|title")
        || (column.words().isIdentifier() && !column.words().endsIn("code"))) {
      return Optional.empty();
    }
    List<ColumnProfile.Common> all =
        ValueDistribution.all(
            profiled.engine(), profiled.data().rows(), profiled.data().column(column.name()));
    List<Object> values =
        all.stream().map(ColumnProfile.Common::value).sorted(ValueOrder::compare).toList();
    // Months, batches and the like are few in one delivery, and new in the next.
    if (!isStatus
        && values.stream().allMatch(value -> value.toString().matches("(?s).*[0-9]{2}.*"))) {
      return Optional.empty();
    }
    long rarest = all.get(all.size() - 1).count();
    // With a value seen once, another sample of this size more likely than not has a new one.
    boolean isClosed =
        rarest > 1
            && column.values() >= LEAST_STATUSES
            && (isStatus || areConstants(values, column));
    String doubt = isClosed ? "" : doubt(profiled, column, rarest);
    return Optional.of(DraftCheck.of("in: " + YamlWriter.list(values), doubt.isEmpty(), doubt));
  }

  /** Says why a column may have further values, or returns empty text. */
  private static String doubt(ProfiledTable profiled, ProfiledTable.Column column, long rarest) {
    if (rarest < Math.max(ROWS_PER_VALUE, column.values() * RARE)
        || column.values() < LEAST_VALUES) {
      return "some values are rare, so there may be others";
    }
    if (column.distinct() == 1) {
      return "one value may be this delivery's own";
    }
    return profiled.hasNoLateValues(column)
        ? ""
        : "new values come late in the data, so there may be more";
  }

  /**
   * Returns whether values look like a program's constants, such as on_hold or DECLINED, and not
   * like names or the codes of countries. Such a set is closed, even if some values are rare.
   */
  private static boolean areConstants(List<Object> values, ProfiledTable.Column column) {
    return values.size() > 1
        && values.size() <= MOST_CHOSEN
        && column.values() >= ROWS_TO_TRUST_WORDS
        && Stream.of("[a-z]+(?:[_.-][a-z]+)*", "[A-Z]+(?:_[A-Z]+)*")
            .anyMatch(shape -> values.stream().allMatch(value -> value.toString().matches(shape)))
        && values.stream().anyMatch(value -> value.toString().matches(".{6,}"));
  }

  /** Suggests a pattern for codes such as SKU-0042, with any number of digits. */
  static Optional<DraftCheck> pattern(ProfiledTable profiled, ProfiledTable.Column column) {
    if (!(column.profile().min() instanceof String least
            && column.profile().max() instanceof String greatest)
        || !column.type().isText()
        || column.distinct() < LEAST_VALUES) {
      return Optional.empty();
    }
    // What the least and the greatest value start with, all do.
    Matcher start = PREFIX.matcher(least);
    String prefix = start.lookingAt() && greatest.startsWith(start.group()) ? start.group() : "";
    String shape = shape(least.substring(prefix.length()));
    if (!shape.contains("0-9") || !shape.equals(shape(greatest.substring(prefix.length())))) {
      return Optional.empty();
    }
    return profiled.failing(column, text -> text.fullMatch(prefix + shape)) > 0
        ? Optional.empty()
        : Optional.of(
            DraftCheck.of(
                "matches: " + YamlWriter.scalar("^" + prefix + shape + "$"),
                !prefix.isEmpty(),
                ""));
  }

  /** Returns a pattern for text that is made of a few plain runs, and otherwise empty text. */
  private static String shape(String text) {
    List<String> runs = RUN.matcher(text).results().map(MatchResult::group).toList();
    if (runs.size() > MOST_RUNS || !String.join("", runs).equals(text)) {
      return "";
    }
    List<String> classes = List.of("[0-9]+", "[A-Z]+", "[a-z]+", "[.]");
    return runs.stream()
        .map(run -> classes.stream().filter(run::matches).findFirst().orElse(run))
        .collect(Collectors.joining());
  }

  private static String percent(double share) {
    BigDecimal round = BigDecimal.valueOf(share * 100).round(new MathContext(2));
    return round.stripTrailingZeros().toPlainString() + "%";
  }
}
