package dev.weir.entities.match;

import dev.weir.entities.values.ValueKind;
import java.util.ArrayList;
import java.util.List;

/**
 * A reason for two records to have some values in common and not others. Each says how often it may
 * make them share a kind of value; without those limits, training could not tell it from a match.
 */
enum PairRelation {
  /** Relatives, or firms in one office. Some are twins, and some are named after a parent. */
  HOUSEHOLD("one household or office"),
  NEIGHBOURS("neighbours"),
  NAMESAKES("namesakes"),
  /** Such as Vector and Vector Logistics, or two models of one range. */
  SISTERS("sister firms or products"),
  /** Sites of one chain, which only their addresses and the ends of their names tell apart. */
  BRANCHES("branches of one organisation"),
  /**
   * The only tie that is a match. Street, town and postcode then differ for one reason, not three.
   */
  MOVED("moved");

  private static final double SOMETIMES = 0.15;
  private static final double TWINS = 0.02;

  final String wording;

  PairRelation(String wording) {
    this.wording = wording;
  }

  /** Those that the attributes can tell from a match, and sisters if they are known to abound. */
  static List<PairRelation> among(MatchRecords corpus, boolean hasSisters) {
    boolean hasProof = corpus.has(ValueKind::isProof);
    boolean hasName = corpus.has(kind -> kind == ValueKind.GIVEN_NAME || kind == ValueKind.COMPANY);
    List<PairRelation> ties =
        new ArrayList<>(hasProof || hasName ? List.of(HOUSEHOLD, NEIGHBOURS) : List.of());
    if (hasProof && hasName) {
      ties.add(NAMESAKES);
    }
    if ((hasProof || hasSisters) && corpus.title >= 0) {
      ties.add(SISTERS);
    }
    if (!hasProof && hasName && corpus.title >= 0 && corpus.has(ValueKind.ADDRESS::equals)) {
      ties.add(BRANCHES);
    }
    if (hasProof && hasName && corpus.has(ValueKind.ADDRESS::equals)) {
      ties.add(MOVED);
    }
    return ties;
  }

  boolean hasKindredNames() {
    return this == SISTERS || this == BRANCHES;
  }

  /** The chance of a level between the names of {@link #SISTERS} or {@link #BRANCHES}. */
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
      return isTitle || kind.isPersonName() || kind.isProof() || kind == ValueKind.SEX ? 1 : 0;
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
      case EMAIL, PHONE -> this == HOUSEHOLD || hasKindredNames() ? 1 : 0;
      case ADDRESS -> this == NAMESAKES || this == BRANCHES ? 0 : 1;
      case CODE -> this == NAMESAKES ? 0 : 1;
      case COMPANY, DATE, NUMBER, LABEL, TEXT, IGNORE -> this == NAMESAKES ? SOMETIMES : 1;
    };
  }
}
