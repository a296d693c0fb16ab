package dev.weir.lake.damage;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;

/** Reports that a command needs a file of the lake that is damaged. */
public final class DamageException extends WeirException {
  private final transient TableDamage damage;

  private final String problem;

  public DamageException(TableDamage damage) {
    this(damage, damage.finding());
  }

  public DamageException(TableDamage damage, String problem) {
    super(ExitCode.COULD_NOT_RUN, damage.message(), null);
    this.damage = damage;
    this.problem = problem;
  }

  /** Returns what is wrong, as the rest of a sentence that starts with the file. */
  public String problem() {
    return problem;
  }

  public TableDamage damage() {
    return damage;
  }
}
