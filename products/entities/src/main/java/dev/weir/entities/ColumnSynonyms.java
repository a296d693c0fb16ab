package dev.weir.entities;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.check.Dataset;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.result.HidingReason;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the columns of different inputs that hold the same thing. Only names count, so that the
 * columns of the result do not change with the data.
 */
final class ColumnSynonyms {
  private static final String BORN = "dob|birthday|birthdate|dateofbirth|born|датарождения";

  /** The names are written as {@link Names#loose} writes them. */
  private static final List<String> SYNONYMS =
      List.of(
          "firstname|givenname|forename|fname|имя",
          "middlename|patronymic|отчество",
          "lastname|surname|familyname|lname|фамилия",
          "fullname|fio|фио",
          BORN,
          "sex|gender|пол",
          "email|emailaddress|mail|почта",
          "phone|telephone|tel|phonenumber|phoneno|телефон",
          "company|companyname|organization|organisation|организация",
          "city|town|город",
          "zip|zipcode|postcode|postalcode|индекс");

  private static final List<String> PARTS = List.of("year", "month", "day");
  private static final String JOINED = "birth_date";

  private ColumnSynonyms() {}

  /** Finds the earlier column that means the same, unless either side has two such columns. */
  static Optional<String> synonym(String column, List<String> own, List<String> earlier) {
    return SYNONYMS.stream()
        .filter(names -> Names.letters(column).matches(names) && named(own, names).size() == 1)
        .map(names -> named(earlier, names))
        .filter(found -> found.size() == 1)
        .map(found -> found.get(0))
        .findFirst();
  }

  private static List<String> named(List<String> columns, String names) {
    return Lists.filter(columns, column -> Names.letters(column).matches(names));
  }

  /** Joins a year, month and day of birth, if another input has them in one column. */
  static List<EntityInput> withWholeBirthDates(List<EntityInput> inputs) {
    boolean someHasOne =
        inputs.stream().anyMatch(input -> parts(input).isEmpty() && hasBirthDate(input, List.of()));
    return Lists.map(
        inputs,
        input -> {
          List<String> parts = parts(input);
          return someHasOne && !parts.isEmpty() && !hasBirthDate(input, parts)
              ? new EntityInput(input.name(), joined(input.name(), input.data(), parts), input.id())
              : input;
        });
  }

  private static boolean hasBirthDate(EntityInput input, List<String> except) {
    return !except.containsAll(named(input.data().schema().names(), BORN));
  }

  /** Returns the columns of the year, the month and the day of birth, or none. */
  private static List<String> parts(EntityInput input) {
    List<String> found = new ArrayList<>();
    for (String part : PARTS) {
      String names =
          "(?:birth|dob|born|b)%1$s|%1$s(?:of)?birth|%2$sob|b%2$s".formatted(part, part.charAt(0));
      named(input.data().schema().names(), names).stream().limit(1).forEach(found::add);
    }

    return found.size() == PARTS.size() && !found.contains(input.id()) ? found : List.of();
  }

  private static Dataset joined(String table, Dataset data, List<String> parts) {
    Expr date = Sql.literal("{0}-{1}-{2}");
    for (int i = 0; i < parts.size(); i++) {
      date = Sql.call(Fn.REPLACE, date, Sql.literal("{" + i + "}"), whole(parts.get(i)));
    }
    List<Field> fields = new ArrayList<>();
    List<Select.Item> items = new ArrayList<>();
    for (Field field : data.schema().fields()) {
      if (field.name().equals(parts.get(0))) {
        fields.add(new Field(JOINED, Type.TEXT));
        items.add(date.orElse(whole(field.name())).as(JOINED));
      } else if (!parts.contains(field.name())) {
        fields.add(field);
        items.add(Sql.column(field.name()).as(field.name()));
      }
    }
    Map<String, HidingReason> hidden = new HashMap<>(data.hidden());
    parts.stream()
        .filter(data.hidden()::containsKey)
        .forEach(part -> hidden.put(JOINED, data.hidden().get(part)));
    Set<ColumnName> sources =
        parts.stream().map(part -> new ColumnName(table, part)).collect(Collectors.toSet());
    return new Dataset(
        data.rows().select(items), new Schema(fields), hidden, Map.of(JOINED, sources));
  }

  /** Data frames write the numbers of a column with gaps as 7.0. */
  private static Expr whole(String column) {
    return Sql.column(column).cast(Type.TEXT).without("[.]0+$");
  }
}
