package dev.weir.entities.values;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A table's columns, with the kind of each and its values as they are compared. */
public final class Values {
  private static final int FEWEST_HOLDERS_OF_A_DEFAULT = 12;

  final List<Column> columns;
  final int size;
  private final Column sources;
  private final Map<String, Kind> kinds;
  private final Map<String, Column> normalised = new HashMap<>();

  /** Recognises the kinds that have not been chosen. */
  public Values(List<Column> columns, Map<String, Kind> chosen, Column sources) {
    this.columns = columns;
    this.size = sources.size();
    this.sources = sources;
    this.kinds = Recogniser.kinds(columns, chosen);
  }

  public Kind kind(Column column) {
    return requireNonNull(kinds.get(column.name()));
  }

  /** One of the columns, in which placeholders are missing. */
  public Column normalised(Column column) {
    Column result = normalised.get(column.name());
    if (result == null) {
      Kind kind = kind(column);
      result =
          kind == Kind.DATE || kind == Kind.BIRTH_DATE
              ? dates(column, kind)
              : Normaliser.normalise(column, kind);
      result = kind.isContact() || kind.isProof() ? withoutDefaults(result) : result;
      normalised.put(column.name(), result);
    }
    return result;
  }

  /** One source may write 03/07 for March and another for July. */
  private Column dates(Column column, Kind kind) {
    int[] hints = Arrays.stream(column.values()).mapToInt(Dates::monthFirstHint).toArray();
    int[] votes = new int[sources.values().length];
    for (int record = 0; record < size; record++) {
      int code = column.codes()[record];
      votes[sources.codes()[record]] += code == Column.MISSING ? 0 : hints[code];
    }
    Column usual = Normaliser.normalise(column, kind);
    if (Arrays.stream(votes).allMatch(vote -> vote <= 0)
        || Arrays.stream(votes).allMatch(vote -> vote >= 0)) {
      return usual;
    }
    Column monthFirst = Normaliser.normalise(column, kind, true);
    Column dayFirst = Normaliser.normalise(column, kind, false);
    return Column.of(
        column.name(),
        size,
        record -> {
          int vote = votes[sources.codes()[record]];
          return (vote == 0 ? usual : vote > 0 ? monthFirst : dayFirst).get(record);
        });
  }

  /** A number or a birthday that a crowd of differently named records share is a form's default. */
  private Column withoutDefaults(Column column) {
    Set<String> defaults = new HashSet<>();
    int[] counts = column.counts();
    for (Column name : columns) {
      if (kind(name) == Kind.FAMILY_NAME
          || kind(name) == Kind.FULL_NAME
          || kind(name) == Kind.COMPANY) {
        int[] names = column.variety(normalised(name));
        double usual = Arrays.stream(names).filter(count -> count > 0).average().orElse(0);
        for (int code = 0; code < names.length; code++) {
          if (names[code] > FEWEST_HOLDERS_OF_A_DEFAULT * usual && names[code] * 3 > counts[code]) {
            defaults.add(column.values()[code]);
          }
        }
      }
    }
    return defaults.isEmpty() ? column : column.map(value -> defaults.contains(value) ? "" : value);
  }
}
