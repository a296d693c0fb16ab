package dev.weir.entities.match;

/** Says how well two values agree. */
@SuppressWarnings("EnumOrdinal") // The model keeps its numbers in arrays, by level.
enum AgreementLevel {
  EQUAL("equal", 0.7, 0),
  VARIANT("another form", 0.04, 0.95),
  ONE_EDIT("one slip apart", 0.08, 0.9),
  TWO_EDITS("two slips apart", 0.03, 0.8),
  PART("one is part of the other", 0.04, 0.65),
  OTHER_NUMBER("alike, but for a number", 0.003, 0.4),
  ALIKE_90("90% alike", 0.02, 0.9),
  ALIKE_80("80% alike", 0.02, 0.8),
  ALIKE_70("70% alike", 0.02, 0.7),
  ALIKE_60("60% alike", 0.015, 0.6),
  ALIKE_50("50% alike", 0.01, 0.5),
  ALIKE_40("40% alike", 0.01, 0.4),
  ALIKE_30("30% alike", 0.005, 0.3),
  ALIKE_20("20% alike", 0.003, 0.2),
  ALIKE_10("10% alike", 0.002, 0.1),
  DIFFERENT("different", 0.02, 0);

  private static final AgreementLevel[] ALL = values();
  static final int COUNT = ALL.length;

  /** This is the index of the highest step of likeness. */
  static final int FIRST_STEP = ALIKE_90.ordinal();

  final String wording;

  /** This is its share among true matches, before the data is seen. */
  final double expected;

  final double likeness;

  AgreementLevel(String wording, double expected, double likeness) {
    this.wording = wording;
    this.expected = expected;
    this.likeness = likeness;
  }

  static AgreementLevel of(int ordinal) {
    return ALL[ordinal];
  }

  int grade() {
    return ordinal();
  }

  /** Returns the grade of texts with this cosine. */
  static double grade(double likeness) {
    return COUNT - 0.001 - 9.99 * likeness;
  }

  /** Returns the cosine that a text's {@link ValueComparator#grade} stands for. */
  static double likeness(float grade) {
    return Math.min(1, (COUNT - grade) / 10);
  }

  /** Returns the level of a cosine, in steps of a tenth. */
  static AgreementLevel fine(double likeness) {
    return ALL[DIFFERENT.ordinal() - Math.min(9, (int) (likeness * 10))];
  }

  /** Returns the level of a cosine in fewer steps, for short values. */
  static AgreementLevel coarse(double likeness) {
    return likeness >= 0.7
        ? ALIKE_70
        : likeness >= 0.5 ? ALIKE_50 : likeness >= 0.3 ? ALIKE_30 : DIFFERENT;
  }
}
