package dev.weir.entities.values;

/** Says what a column holds, which decides how its values are normalised and compared. */
public enum ValueKind {
  FULL_NAME(100_000),
  GIVEN_NAME(200),
  MIDDLE_NAME(100),
  FAMILY_NAME(2_000),
  SEX(0),
  BIRTH_DATE(10_000),
  /** This is a tax number, or any other that one entity alone should have. */
  IDENTIFIER(1_000_000),
  EMAIL(1_000_000),
  PHONE(1_000_000),
  COMPANY(2_000),
  ADDRESS(5_000),
  DATE(300),
  CODE(50),
  NUMBER(20),
  /** This is a short text, such as a town or a trade. */
  LABEL(20),
  TEXT(2_000),
  IGNORE(0);

  private final int unseen;

  ValueKind(int unseen) {
    this.unseen = unseen;
  }

  /** Returns how many records to imagine, lest every value of a small table seem common. */
  public int unseen() {
    return unseen;
  }

  public boolean isPersonName() {
    return this == FULL_NAME || this == GIVEN_NAME || this == MIDDLE_NAME || this == FAMILY_NAME;
  }

  /** Returns whether little is known about what its values mean. */
  public boolean isGeneric() {
    return compareTo(DATE) >= 0;
  }

  /** Returns whether it tells namesakes apart. */
  public boolean isStrongKey() {
    return this == IDENTIFIER || this == BIRTH_DATE;
  }

  /** Returns whether a value may be several, with a space between them. */
  public boolean isContact() {
    return this == EMAIL || this == PHONE;
  }

  /** Returns whether its values have words that are worth looking up one by one. */
  public boolean hasWords() {
    return isContact() || this == COMPANY || this == ADDRESS || this == TEXT;
  }
}
