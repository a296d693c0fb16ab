package dev.weir.entities.match;

import dev.weir.entities.values.EncodedColumn;
import dev.weir.entities.values.MatchField;
import dev.weir.entities.values.ValueKind;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Holds the records to match, numbered from 0, and how common each of their values is. */
public final class MatchRecords implements Serializable {
  private static final double UNSEEN_NAMESAKES = 0.05;

  final int size;
  final MatchField[] attributes;

  /** This is each record's source, or null unless no source has duplicates of its own. */
  final int @Nullable [] sources;

  /** This attribute names the records where they are not people. Otherwise it is -1. */
  final int title;

  /** By attribute and value, this is the chance that another entity has the value. */
  final float[][] shares;

  private transient volatile ValueComparator @Nullable [] comparisons;

  public MatchRecords(int size, List<MatchField> attributes, @Nullable EncodedColumn sources) {
    this.size = size;
    this.attributes = attributes.toArray(MatchField[]::new);
    this.sources = sources == null ? null : sources.codes();
    this.title =
        has(ValueKind::isPersonName)
            ? -1
            : has(ValueKind.COMPANY::equals) ? indexOf(ValueKind.COMPANY) : indexOf(ValueKind.TEXT);
    this.shares = new float[attributes.size()][];
    Arrays.setAll(shares, this::sharesOf);
  }

  boolean has(Predicate<ValueKind> test) {
    return Arrays.stream(attributes).map(MatchField::kind).anyMatch(test);
  }

  int indexOf(ValueKind kind) {
    return Arrays.stream(attributes).map(MatchField::kind).toList().indexOf(kind);
  }

  private float[] sharesOf(int field) {
    EncodedColumn column = attributes[field].column();
    int[] holders = column.counts();
    double all = Arrays.stream(holders).sum() + attributes[field].kind().unseen();
    if (field == title) {
      // A title is meant to be unique. It is common only as far as its holders are seen to differ.
      Arrays.fill(holders, 1);
      for (MatchField other : attributes) {
        if (other.kind() == ValueKind.IDENTIFIER
            || other.kind() == ValueKind.ADDRESS
            || other.kind().isContact()) {
          int[] variety = column.variety(other.column());
          Arrays.setAll(holders, code -> Math.max(holders[code], variety[code]));
        }
      }
    }
    if (attributes[field].kind() == ValueKind.GIVEN_NAME
        || attributes[field].kind() == ValueKind.MIDDLE_NAME) {
      widenInitials(column.values(), holders);
    }
    float[] result = new float[holders.length];
    for (int code = 0; code < holders.length; code++) {
      result[code] =
          (float) ((field == title ? holders[code] - 1 + UNSEEN_NAMESAKES : holders[code]) / all);
    }
    return result;
  }

  /** An initial is as common as all the names that it may stand for, however seldom it is used. */
  private static void widenInitials(String[] names, int[] holders) {
    Map<Character, Integer> byLetter = new HashMap<>();
    for (int code = 0; code < names.length; code++) {
      byLetter.merge(names[code].charAt(0), holders[code], Integer::sum);
    }
    for (int code = 0; code < names.length; code++) {
      if (names[code].length() == 1) {
        holders[code] = byLetter.getOrDefault(names[code].charAt(0), 0);
      }
    }
  }

  int code(int field, int record) {
    return attributes[field].column().codes()[record];
  }

  float grade(int field, int x, int y) {
    ValueComparator[] ready = comparisons;
    return (float) (ready != null ? ready : prepare())[field].grade(x, y);
  }

  private synchronized ValueComparator[] prepare() {
    if (comparisons == null) {
      comparisons =
          Arrays.stream(attributes)
              .map(attribute -> new ValueComparator(attribute, isOfTexts()))
              .toArray(ValueComparator[]::new);
    }
    return comparisons;
  }

  /** Returns how common the commoner of two values is. */
  float share(int field, int x, int y) {
    return Math.max(shares[field][x], shares[field][y]);
  }

  boolean isOfTexts() {
    return title >= 0 && attributes[title].kind() == ValueKind.TEXT;
  }

  boolean mayMatch(int a, int b) {
    return a != b
        && (sources == null || sources[a] != sources[b] || sources[a] == EncodedColumn.MISSING);
  }

  /** Counts the pairs that {@link #mayMatch}. */
  double pairs() {
    double pairs = size * (size - 1.0) / 2;
    if (sources != null) {
      int[] seen = new int[size];
      for (int source : sources) {
        pairs -= source == EncodedColumn.MISSING ? 0 : seen[source]++;
      }
    }
    return pairs;
  }
}
