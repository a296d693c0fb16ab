package dev.weir.api;

import dev.weir.core.WeirException;

/** Signals that the data did not pass, or that a check could not run. */
public final class ValidationException extends WeirException {
  private final transient Validation validation;

  ValidationException(Validation validation) {
    super(validation.exitCode(), validation.toString(), null);
    this.validation = validation;
  }

  public Validation validation() {
    return validation;
  }
}
