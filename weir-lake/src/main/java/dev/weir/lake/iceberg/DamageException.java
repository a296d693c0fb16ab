package dev.weir.lake.iceberg;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.lake.catalog.Damage;

/** Something that was asked for needs a damaged file. */
public final class DamageException extends WeirException {
  private final transient Damage damage;

  public DamageException(Damage damage) {
    super(ExitCode.COULD_NOT_RUN, damage.message(), null);
    this.damage = damage;
  }

  public Damage damage() {
    return damage;
  }
}
