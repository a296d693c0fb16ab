package dev.weir.core;

import com.google.errorprone.annotations.FormatMethod;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reports an error to the user. Its message says where, what was found and what to do. */
public class WeirException extends RuntimeException {
  private final ExitCode exitCode;
  private final boolean mayQuoteData;
  private final @Nullable WeirException plain;
  private String location = "";
  private List<ContractEdit> edits = List.of();

  public WeirException(ExitCode exitCode, String message, @Nullable Throwable cause) {
    this(exitCode, message, cause, false, null);
  }

  private WeirException(
      ExitCode exitCode,
      String message,
      @Nullable Throwable cause,
      boolean mayQuoteData,
      @Nullable WeirException plain) {
    super(message, cause);
    this.exitCode = exitCode;
    this.mayQuoteData = mayQuoteData;
    this.plain = plain;
  }

  /** The command or a contract is wrong. */
  public static WeirException invalid(String message) {
    return new WeirException(ExitCode.INVALID, message, null);
  }

  /** A settings file or a contract is wrong at a place such as {@code weir.yml:3}. */
  public static WeirException invalidAt(String location, String message) {
    return invalid(location + ": " + message).at(location);
  }

  /** Sets {@link #location}, and returns this error. */
  public WeirException at(String place) {
    location = place;
    return this;
  }

  /** Returns the file and line at fault, or an empty text. It never holds a value. */
  public String location() {
    return location;
  }

  @FormatMethod
  public static WeirException invalid(String format, @Nullable Object... values) {
    return invalid(String.format(format, values));
  }

  /** The data is wrong. The message must hold no value from it, which could be sensitive. */
  public static WeirException badData(String message) {
    return new WeirException(ExitCode.DATA_FAILED, message, null);
  }

  @FormatMethod
  public static WeirException badData(String format, @Nullable Object... values) {
    return badData(String.format(format, values));
  }

  public static WeirException couldNotRun(String message) {
    return new WeirException(ExitCode.COULD_NOT_RUN, message, null);
  }

  @FormatMethod
  public static WeirException couldNotRun(String format, @Nullable Object... values) {
    return couldNotRun(String.format(format, values));
  }

  /** Reports a failed file operation; {@code action} completes "Cannot ...". */
  public static WeirException cannot(String action, IOException cause) {
    String why = cause.getMessage();
    if (cause instanceof NoSuchFileException) {
      why += " does not exist";
    } else if (cause instanceof AccessDeniedException) {
      why = "no permission for " + why;
    } else if (cause instanceof NotDirectoryException) {
      why += " is not a folder";
    }
    return new WeirException(ExitCode.COULD_NOT_RUN, "Cannot " + action + ": " + why, cause);
  }

  /** Reports bad data with values in the message. Results hide it if they may be sensitive. */
  public static WeirException quotingData(String message) {
    return new WeirException(ExitCode.DATA_FAILED, message, null, true, null);
  }

  /** Returns the same error with its message changed, or this one if nothing changes. */
  public WeirException reworded(UnaryOperator<String> change) {
    String message = change.apply(getMessage());
    if (message.equals(getMessage())) {
      return this;
    }
    WeirException second = plain == null ? null : plain.reworded(change);
    return new WeirException(exitCode, message, null, mayQuoteData(), second)
        .at(location)
        .suggesting(edits);
  }

  /** Marks the message as quoting names that may be data, and adds a wording without them. */
  public WeirException orWithoutData(WeirException plain) {
    return new WeirException(exitCode, getMessage(), getCause(), true, plain).suggesting(edits);
  }

  /** Returns the wording for a table with hidden columns: the second one, if there is one. */
  public WeirException withoutData() {
    return plain == null ? this : plain;
  }

  /**
   * Adds edits of the contract that would accept the file, and returns this error. They are hidden
   * whenever its message is.
   */
  public WeirException suggesting(List<ContractEdit> more) {
    edits = Stream.concat(edits.stream(), more.stream()).toList();
    return this;
  }

  public WeirException suggesting(ContractEdit edit) {
    return suggesting(List.of(edit));
  }

  public List<ContractEdit> edits() {
    return edits;
  }

  public boolean mayQuoteData() {
    return mayQuoteData;
  }

  /** Returns the message as a check's finding, which has no full stop. */
  public String finding() {
    return getMessage().replaceFirst("\\.$", "");
  }

  public ExitCode exitCode() {
    return exitCode;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
