package dev.weir.entities.match;

import dev.weir.entities.values.Attribute;
import dev.weir.entities.values.Column;
import dev.weir.entities.values.Kind;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The records to match, numbered from 0, with how common each of their values is. */
public final class Corpus implements Serializable {
  private static final double UNSEEN_NAMESAKES = 0.05;

  final int size;
  final Attribute[] attributes;

  /** Of each record, where no source has duplicates of its own. */
  final int @Nullable [] sources;

  /** The attribute that names the records where they are not people, or -1. */
  final int title;

  /** By attribute and value, the chance that another entity has it. */
  final float[][] shares;

  private transient volatile Comparison @Nullable [] comparisons;

  public Corpus(int size, List<Attribute> attributes, @Nullable Column sources) {
    this.size = size;
    this.attributes = attributes.toArray(Attribute[]::new);
    this.sources = sources == null ? null : sources.codes();
    this.title =
        has(Kind::isPersonName)
            ? -1
            : has(Kind.COMPANY::equals) ? indexOf(Kind.COMPANY) : indexOf(Kind.TEXT);
    this.shares = new float[attributes.size()][];
    Arrays.setAll(shares, this::sharesOf);
  }

  boolean has(Predicate<Kind> test) {
    return Arrays.stream(attributes).map(Attribute::kind).anyMatch(test);
  }

  int indexOf(Kind kind) {
    return Arrays.stream(attributes).map(Attribute::kind).toList().indexOf(kind);
  }

  private float[] sharesOf(int field) {
    Column column = attributes[field].column();
    int[] holders = column.counts();
    double all = Arrays.stream(holders).sum() + attributes[field].kind().unseen();
    if (field == title) {
      // A title is meant to be unique. It is common only as far as its holders are seen to differ.
      Arrays.fill(holders, 1);
      for (Attribute other : attributes) {
        if (other.kind() == Kind.IDENTIFIER
            || other.kind() == Kind.ADDRESS
            || other.kind().isContact()) {
          int[] variety = column.variety(other.column());
          Arrays.setAll(holders, code -> Math.max(holders[code], variety[code]));
        }
      }
    }
    if (attributes[field].kind() == Kind.GIVEN_NAME
        || attributes[field].kind() == Kind.MIDDLE_NAME) {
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

  /** See {@link Comparison#grade}. */
  float grade(int field, int x, int y) {
    Comparison[] ready = comparisons;
    return (float) (ready != null ? ready : prepare())[field].grade(x, y);
  }

  private synchronized Comparison[] prepare() {
    if (comparisons == null) {
      comparisons =
          Arrays.stream(attributes)
              .map(attribute -> new Comparison(attribute, isOfTexts()))
              .toArray(Comparison[]::new);
    }
    return comparisons;
  }

  /** How common the commoner of two values is. */
  float share(int field, int x, int y) {
    return Math.max(shares[field][x], shares[field][y]);
  }

  boolean isOfTexts() {
    return title >= 0 && attributes[title].kind() == Kind.TEXT;
  }

  boolean mayMatch(int a, int b) {
    return a != b && (sources == null || sources[a] != sources[b] || sources[a] == Column.MISSING);
  }

  /** The number of pairs that {@link #mayMatch}. */
  double pairs() {
    double pairs = size * (size - 1.0) / 2;
    if (sources != null) {
      int[] seen = new int[size];
      for (int source : sources) {
        pairs -= source == Column.MISSING ? 0 : seen[source]++;
      }
    }
    return pairs;
  }
}
