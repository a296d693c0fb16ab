package dev.weir.analysis.profile;

import dev.weir.core.check.ColumnPath;
import dev.weir.core.profile.ColumnProfile;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Type;
import dev.weir.core.text.PersonalText;
import dev.weir.core.text.TextFormat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Guesses which columns hold personal data, by their names and their first values. */
final class PersonalDataDetector {
  private static final String NAMES =
      "e ?mail|mail|phone|telephone|tel|mobile|fax|msisdn|ssn|social"
          + " security|passport|iban|snils|inn|tax id|national id|(?:credit |debit )?card"
          + " (?:number|no|num)|credit card|cvv|account (?:number|no)|licen[cs]e"
          + " (?:number|plate)|(?:first|last|middle|full|given|family|maiden|user|nick|customer|client|contact|employee|patient|person|holder)"
          + " ?name|surname|login|birth ?(?:date|day)|date of"
          + " birth|dob|born|address|addr|street|ip|password|passwd|secret|salary|diagnosis|vorname|nachname|geburtsdatum|telefon|adresse|фио|фамилия|имя|отчество|телефон|почта|адрес|паспорт|снилс|инн|дата"
          + " рождения|зарплата";

  private static final String SECRETS =
      "(?:api|access|private|secret|license|encryption|signing)"
          + " ?key|token|credentials?|pwd|passphrase|pin|cookie|session id|authorization";

  /** Names such as {@code email_status} are about a personal value, and do not hold one. */
  private static final String ABOUT =
      "count|type|kind|status|verified|valid|flag|opt in|sent|at|country|domain|brand|model";

  private static final String PEOPLE =
      "customers?|clients?|users?|employees?|staff|people|persons?|patients?|members?|contacts?|students?|leads?|subscribers?";
  private static final double MOST = 0.5;
  private static final double NEARLY_ALL = 0.9;

  /** One number in ten passes a check digit by chance. */
  private static final int LEAST_CHECKED_VALUES = 3;

  private PersonalDataDetector() {}

  /** Returns the reason for each such column, which completes "likely personal: ...". */
  static Map<String, String> of(String table, Schema schema, Map<String, FormatShares> sampled) {
    Map<String, String> reasons = new HashMap<>();
    for (Field field : schema.fields()) {
      byValues(field, sampled.getOrDefault(field.name(), FormatShares.NONE))
          .or(() -> isNamedSo(field) ? Optional.of("by its name") : Optional.empty())
          .ifPresent(reason -> reasons.put(field.name(), reason));
    }
    boolean isAboutPeople = !reasons.isEmpty() || NameWords.of(table).has(PEOPLE);
    for (Field field : schema.fields()) {
      NameWords words = NameWords.of(field.name());
      boolean looksSo =
          sampled.getOrDefault(field.name(), FormatShares.NONE).share(FormatShares.Hint.FULL_NAME)
              > MOST;
      boolean holdsNames =
          words.text().equals("name")
              ? isAboutPeople || looksSo
              : looksSo && words.endsIn(PEOPLE + "|owner|author|manager|recipient|by");
      if (field.type().isText() && holdsNames) {
        reasons.putIfAbsent(field.name(), "it may hold people's names");
      }
    }
    return reasons;
  }

  /** Finds the columns of which a profile or a draft would print a personal or secret value. */
  static Map<String, String> inPrinted(ProfiledTable profiled) {
    Map<String, String> reasons = new HashMap<>();
    List<String> names = profiled.data().schema().names();
    for (ColumnProfile column : profiled.profile().columns()) {
      String root = ColumnPath.rootOf(column.name(), names);
      column.personal().ifPresent(kind -> reasons.putIfAbsent(root, "it holds " + kind));
    }
    for (ProfiledTable.Column column : profiled.columns()) {
      // A draft's value set may have more values than the profile.
      if (!column.profile().sensitive()
          && column.type().isText()
          && column.distinct() > column.profile().common().size()
          && column.distinct() <= TextCheckSuggester.MOST_IN_SET) {
        ValueDistribution.all(
                profiled.engine(), profiled.data().rows(), profiled.data().column(column.name()))
            .stream()
            .flatMap(common -> PersonalText.in(common.value().toString()).stream())
            .forEach(kind -> reasons.putIfAbsent(column.name(), "it holds " + kind));
      }
    }
    return reasons;
  }

  private static boolean isNamedSo(Field field) {
    NameWords words = NameWords.of(field.name());
    boolean isAboutIt =
        field.type().equals(Type.BOOLEAN)
            || words.endsIn(ABOUT)
            || words.endsIn("(?:address|e ?mail|phone) id");
    return ((words.has(NAMES) || words.endsIn(SECRETS)) && !isAboutIt)
        || field.type().members().stream()
            .anyMatch(
                member -> isNamedSo(member) || (words.has(PEOPLE) && member.name().equals("name")));
  }

  private static Optional<String> byValues(Field field, FormatShares formats) {
    if (formats.share(FormatShares.Hint.HOLDS_EMAIL) > 0) {
      return Optional.of("it holds e-mail addresses");
    }
    if (formats.share(FormatShares.Hint.TELEPHONE) > MOST
        || formats.share(FormatShares.Hint.SOCIAL_SECURITY_NUMBER) > MOST) {
      return Optional.of("it looks like telephone or social security numbers");
    }
    Stream<TextFormat> checked =
        Stream.of(TextFormat.CARD, TextFormat.INN, TextFormat.SNILS)
            .filter(unused -> formats.values() >= LEAST_CHECKED_VALUES);
    return Stream.concat(
            Stream.of(TextFormat.IBAN, TextFormat.IP).filter(unused -> field.type().isText()),
            checked)
        .filter(format -> formats.share(format) >= NEARLY_ALL)
        .findFirst()
        .map(format -> "each value looks like " + format.noun());
  }
}
