package dev.weir.entities.values;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Holds a table's columns, with the kind of each and its values as they are compared. */
public final class NormalisedColumns {
  private static final int FEWEST_HOLDERS_OF_A_DEFAULT = 12;

  final List<EncodedColumn> columns;
  final int size;
  private final EncodedColumn sources;
  private final Map<String, ValueKind> kinds;
  private final Map<String, EncodedColumn> normalised = new HashMap<>();

  /** Recognises the kinds that have not been chosen. */
  public NormalisedColumns(
      List<EncodedColumn> columns, Map<String, ValueKind> chosen, EncodedColumn sources) {
    this.columns = columns;
    this.size = sources.size();
    this.sources = sources;
    this.kinds = ValueKindDetector.kinds(columns, chosen);
  }

  public ValueKind kind(EncodedColumn column) {
    return requireNonNull(kinds.get(column.name()));
  }

  /** Returns one of the columns normalised, with its placeholders missing. */
  public EncodedColumn normalised(EncodedColumn column) {
    EncodedColumn result = normalised.get(column.name());
    if (result == null) {
      ValueKind kind = kind(column);
      result =
          kind == ValueKind.DATE || kind == ValueKind.BIRTH_DATE
              ? dates(column, kind)
              : ValueNormaliser.normalise(column, kind);
      result = kind.isContact() || kind.isStrongKey() ? withoutDefaults(result) : result;
      normalised.put(column.name(), result);
    }
    return result;
  }

  /** One source may write 03/07 for March and another for July. */
  private EncodedColumn dates(EncodedColumn column, ValueKind kind) {
    int[] hints = Arrays.stream(column.values()).mapToInt(DateNormaliser::monthFirstHint).toArray();
    int[] votes = new int[sources.values().length];
    for (int record = 0; record < size; record++) {
      int code = column.codes()[record];
      votes[sources.codes()[record]] += code == EncodedColumn.MISSING ? 0 : hints[code];
    }
    EncodedColumn usual = ValueNormaliser.normalise(column, kind);
    if (Arrays.stream(votes).allMatch(vote -> vote <= 0)
        || Arrays.stream(votes).allMatch(vote -> vote >= 0)) {
      return usual;
    }
    EncodedColumn monthFirst = ValueNormaliser.normalise(column, kind, true);
    EncodedColumn dayFirst = ValueNormaliser.normalise(column, kind, false);
    return EncodedColumn.of(
        column.name(),
        size,
        record -> {
          int vote = votes[sources.codes()[record]];
          return (vote == 0 ? usual : vote > 0 ? monthFirst : dayFirst).get(record);
        });
  }

  /** A number or a birthday that a crowd of differently named records share is a form's default. */
  private EncodedColumn withoutDefaults(EncodedColumn column) {
    Set<String> defaults = new HashSet<>();
    int[] counts = column.counts();
    for (EncodedColumn name : columns) {
      if (kind(name) == ValueKind.FAMILY_NAME
          || kind(name) == ValueKind.FULL_NAME
          || kind(name) == ValueKind.COMPANY) {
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
