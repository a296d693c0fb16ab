package dev.weir.entities.values;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Turns columns into the attributes that are compared, so that no fact counts twice. */
public final class MatchFieldBuilder {
  private static final double MOSTLY = 0.5;
  private static final int FEW_PAIRS = 5;

  private final int size;
  private final List<MatchField> all = new ArrayList<>();

  private MatchFieldBuilder(int size) {
    this.size = size;
  }

  public static List<MatchField> of(NormalisedColumns values) {
    MatchFieldBuilder attributes = new MatchFieldBuilder(values.size);
    for (EncodedColumn column : values.columns) {
      ValueKind kind = values.kind(column);
      if (kind != ValueKind.IGNORE) {
        attributes.add(new MatchField(kind, values.normalised(column)));
      }
    }
    attributes.splitNames();
    attributes.joinCompanyNames();
    attributes.demoteSharedNumbers();
    if (attributes.all.stream()
        .noneMatch(one -> one.kind().isPersonName() || one.kind() == ValueKind.COMPANY)) {
      // What one source has in its title, another has in its description.
      attributes.put(ValueKind.TEXT, attributes.pooled(attributes.take(ValueKind.TEXT), false));
    }
    attributes.put(ValueKind.PHONE, attributes.pooled(attributes.take(ValueKind.PHONE), true));
    attributes.put(ValueKind.EMAIL, attributes.pooled(attributes.take(ValueKind.EMAIL), true));
    return Lists.filter(attributes.all, attribute -> attribute.column().values().length > 0);
  }

  /** Two columns of a kind that no record has both of are one, as two sources name it. */
  private void add(MatchField added) {
    EncodedColumn b = added.column();
    for (int i = 0; i < all.size(); i++) {
      EncodedColumn a = all.get(i).column();
      if (all.get(i).kind() == added.kind()
          && IntStream.range(0, size).allMatch(r -> a.get(r).isEmpty() || b.get(r).isEmpty())) {
        all.set(i, new MatchField(added.kind(), pooled(List.of(a, b), false)));
        return;
      }
    }
    all.add(added);
  }

  private List<EncodedColumn> take(ValueKind kind) {
    List<EncodedColumn> taken =
        all.stream().filter(one -> one.kind() == kind).map(MatchField::column).toList();
    all.removeIf(one -> one.kind() == kind);
    return taken;
  }

  private void put(ValueKind kind, EncodedColumn column) {
    if (column.values().length > 0) {
      all.add(new MatchField(kind, column));
    }
  }

  private EncodedColumn pooled(List<EncodedColumn> columns, boolean sorted) {
    if (columns.size() == 1) {
      return columns.get(0);
    }
    return EncodedColumn.of(
        Lists.join(" + ", columns, EncodedColumn::name),
        size,
        record -> {
          Set<String> words = sorted ? new TreeSet<>() : new LinkedHashSet<>();
          columns.forEach(column -> words.addAll(LatinText.split(column.get(record))));
          return String.join(" ", words);
        });
  }

  private void splitNames() {
    if (all.stream().noneMatch(one -> one.kind().isPersonName())) {
      return;
    }
    EncodedColumn given = pooled(take(ValueKind.GIVEN_NAME), false);
    EncodedColumn middle = pooled(take(ValueKind.MIDDLE_NAME), false);
    EncodedColumn family = pooled(take(ValueKind.FAMILY_NAME), false);
    List<EncodedColumn> wholes = take(ValueKind.FULL_NAME);
    PersonName[] names = new PersonName[size];
    Arrays.setAll(
        names, r -> PersonName.of(given.get(r), middle.get(r), family.get(r), longest(wholes, r)));
    orient(names);
    boolean isSlavic =
        Arrays.stream(names).filter(name -> PersonName.isSlavic(name.family())).count() * 4 > size;
    EncodedColumn families = EncodedColumn.of("family name", size, r -> names[r].family());
    EncodedColumn stated = pooled(take(ValueKind.SEX), false);
    List<MatchField> others = List.copyOf(all);
    all.clear();
    put(ValueKind.FAMILY_NAME, isSlavic ? families.map(PersonName::masculine) : families);
    put(ValueKind.GIVEN_NAME, EncodedColumn.of("given name", size, r -> names[r].given()));
    put(ValueKind.MIDDLE_NAME, EncodedColumn.of("middle name", size, r -> names[r].middle()));
    put(
        ValueKind.SEX,
        EncodedColumn.of(
            "sex",
            size,
            r -> isSlavic && !names[r].sex().isEmpty() ? names[r].sex() : stated.get(r)));
    all.addAll(others);
  }

  /**
   * A full and a short name say the same, and must not count twice. Of other companies, such as a
   * bank or a parent, the one with the most names comes first and so names the records.
   */
  private void joinCompanyNames() {
    if (all.stream().filter(one -> one.kind() == ValueKind.COMPANY).count() < 2) {
      return;
    }
    List<EncodedColumn> columns = new ArrayList<>(take(ValueKind.COMPANY));
    columns.sort(Comparator.comparingInt(column -> -column.values().length));
    EncodedColumn name = columns.remove(0);
    List<EncodedColumn> others = new ArrayList<>();
    for (EncodedColumn other : columns) {
      EncodedColumn first = name;
      double agreeing =
          IntStream.range(0, size)
              .filter(r -> !first.get(r).isEmpty() && !other.get(r).isEmpty())
              .map(r -> first.get(r).equals(other.get(r)) ? 1 : 0)
              .average()
              .orElse(1);
      if (agreeing > MOSTLY) {
        name =
            EncodedColumn.of(
                first.name() + " + " + other.name(),
                size,
                r -> first.get(r).isEmpty() ? other.get(r) : first.get(r));
      } else {
        others.add(other);
      }
    }
    put(ValueKind.COMPANY, name);
    others.forEach(other -> put(ValueKind.COMPANY, other));
  }

  /** A number whose holders mostly have different given names is a family's or an employer's. */
  private void demoteSharedNumbers() {
    MatchField given = Lists.find(all, one -> one.kind() == ValueKind.GIVEN_NAME).orElse(null);
    all.replaceAll(
        one ->
            given != null
                    && one.kind() == ValueKind.IDENTIFIER
                    && isShared(one.column(), given.column())
                ? new MatchField(ValueKind.CODE, one.column())
                : one);
  }

  private boolean isShared(EncodedColumn number, EncodedColumn given) {
    char[] initials = new char[number.values().length];
    int repeats = 0;
    int byOthers = 0;
    for (int record = 0; record < size; record++) {
      int code = number.codes()[record];
      if (code != EncodedColumn.MISSING && !given.get(record).isEmpty()) {
        char initial = given.get(record).charAt(0);
        repeats += initials[code] == 0 ? 0 : 1;
        byOthers += initials[code] == 0 || initials[code] == initial ? 0 : 1;
        initials[code] = initial;
      }
    }
    return byOthers > MOSTLY * repeats + FEW_PAIRS;
  }

  private static String longest(List<EncodedColumn> columns, int record) {
    String longest = "";
    for (EncodedColumn column : columns) {
      longest = column.get(record).length() > longest.length() ? column.get(record) : longest;
    }
    return longest;
  }

  /** Swaps a given and a family name where the other records have them the other way round. */
  private static void orient(PersonName[] names) {
    Map<String, int[]> uses = new HashMap<>();
    for (PersonName name : names) {
      uses.computeIfAbsent(name.given(), unused -> new int[2])[0]++;
      uses.computeIfAbsent(name.family(), unused -> new int[2])[1]++;
    }
    for (int i = 0; i < names.length; i++) {
      PersonName name = names[i];
      double lead = givenness(name.given(), uses) - givenness(name.family(), uses);
      // Where they are evenly split, any order will do that is the same for all.
      boolean isBackwards = lead < 0 || (lead == 0 && name.given().compareTo(name.family()) > 0);
      if (isBackwards && !name.given().isEmpty() && !name.family().isEmpty()) {
        names[i] = name.swapped();
      }
    }
  }

  private static double givenness(String word, Map<String, int[]> uses) {
    int[] counts = requireNonNull(uses.get(word));
    return (counts[0] + (GivenNames.isKnown(word) ? 4 : 0.5)) / (counts[1] + 0.5);
  }
}
