package dev.weir.entities.match;

import dev.weir.entities.values.ValueKind;
import java.util.ArrayList;
import java.util.List;

/**
 * Lists the reasons, such as one household, why two records agree only in part. Each limits how
 * often it makes them share a kind of value, or training could not tell it from a match.
 */
enum PairRelation {
  /** They are relatives, or firms in one office. Some are twins, or named after a parent. */
  HOUSEHOLD("one household or office"),
  NEIGHBOURS("neighbours"),
  NAMESAKES("namesakes"),
  /** They are like Vector and Vector Logistics, or two models of one range. */
  SISTERS("sister firms or products"),
  /** They are sites of one chain, which differ only in address and the ends of their names. */
  BRANCHES("branches of one organisation"),
  /** Only this relation is a match. Street, town and postcode differ for one reason, not three. */
  MOVED("moved");

  private static final double SOMETIMES = 0.15;
  private static final double TWINS = 0.02;

  final String wording;

  PairRelation(String wording) {
    this.wording = wording;
  }

  /** Returns the relations that the attributes can tell from a match, and sisters if asked. */
  static List<PairRelation> among(MatchRecords input, boolean hasSisters) {
    boolean hasStrongKey = input.has(ValueKind::isStrongKey);
    boolean hasName = input.has(kind -> kind == ValueKind.GIVEN_NAME || kind == ValueKind.COMPANY);
    List<PairRelation> relations =
        new ArrayList<>(hasStrongKey || hasName ? List.of(HOUSEHOLD, NEIGHBOURS) : List.of());
    if (hasStrongKey && hasName) {
      relations.add(NAMESAKES);
    }
    if ((hasStrongKey || hasSisters) && input.title >= 0) {
      relations.add(SISTERS);
    }
    if (!hasStrongKey && hasName && input.title >= 0 && input.has(ValueKind.ADDRESS::equals)) {
      relations.add(BRANCHES);
    }
    if (hasStrongKey && hasName && input.has(ValueKind.ADDRESS::equals)) {
      relations.add(MOVED);
    }
    return relations;
  }

  boolean hasSimilarNames() {
    return this == SISTERS || this == BRANCHES;
  }

  /** Returns the chance of a level between the names of {@link #SISTERS} or {@link #BRANCHES}. */
  static double amongSisters(AgreementLevel level) {
    return switch (level) {
      case EQUAL, VARIANT, DIFFERENT -> 0;
      case PART -> 0.5;
      case OTHER_NUMBER -> 0.1;
      default -> 0.035;
    };
  }

  double least(ValueKind kind, boolean isTitle) {
    if (this == MOVED) {
      return isTitle || kind.isPersonName() || kind.isStrongKey() || kind == ValueKind.SEX ? 1 : 0;
    }
    // Training would otherwise explain every pair of twins as one person.
    return this == HOUSEHOLD && (kind == ValueKind.BIRTH_DATE || kind == ValueKind.GIVEN_NAME)
        ? TWINS
        : 0;
  }

  double limit(ValueKind kind, boolean isTitle) {
    if (this == MOVED) {
      return kind == ValueKind.ADDRESS ? 0 : 1;
    }
    if (isTitle) {
      return this == NAMESAKES ? 1 : 0;
    }
    return switch (kind) {
      case IDENTIFIER -> 0;
      case BIRTH_DATE -> this == HOUSEHOLD ? SOMETIMES : 0;
      case GIVEN_NAME, SEX -> this == NAMESAKES ? 1 : this == HOUSEHOLD ? SOMETIMES : 0;
      case FULL_NAME, MIDDLE_NAME, FAMILY_NAME -> this == NEIGHBOURS ? 0 : 1;
      case EMAIL, PHONE -> this == HOUSEHOLD || hasSimilarNames() ? 1 : 0;
      case ADDRESS -> this == NAMESAKES || this == BRANCHES ? 0 : 1;
      case CODE -> this == NAMESAKES ? 0 : 1;
      case COMPANY, DATE, NUMBER, LABEL, TEXT, IGNORE -> this == NAMESAKES ? SOMETIMES : 1;
    };
  }
}
