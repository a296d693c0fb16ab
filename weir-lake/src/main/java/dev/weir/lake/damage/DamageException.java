package dev.weir.lake.damage;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;

/** Reports that a command needs a file of the lake that is damaged. */
public final class DamageException extends WeirException {
  private final transient TableDamage damage;

  public DamageException(TableDamage damage) {
    super(ExitCode.COULD_NOT_RUN, damage.message(), null);
    this.damage = damage;
  }

  public TableDamage damage() {
    return damage;
  }
}
