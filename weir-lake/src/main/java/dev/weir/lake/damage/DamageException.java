package dev.weir.lake.damage;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;

/** Something that was asked for needs a damaged file. */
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
