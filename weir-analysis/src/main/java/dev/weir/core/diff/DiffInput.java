package dev.weir.core.diff;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.SensitiveStructKeys;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.FileCheck;
import dev.weir.core.gate.InferredBatch;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.InputHints;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Type;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Opens one side of a diff, which is either files or a table that is open already. */
public final class DiffInput {
  private final Function<Set<String>, DiffInput> rereader;
  private final DiffSide side;
  private final Predicate<String> isOddlySpelled;
  private final List<String> notes;

  private DiffInput(
      DiffSide side,
      Function<Set<String>, DiffInput> rereader,
      Predicate<String> isOddlySpelled,
      List<String> notes) {
    this.side = side;
    this.rereader = rereader;
    this.isOddlySpelled = isOddlySpelled;
    this.notes = notes;
  }

  public static DiffInput table(String name, Dataset data) {
    return new DiffInput(
        DiffSide.of(name, data), columns -> table(name, data), column -> false, List.of());
  }

  /**
   * Reads a file, a folder, a glob or a pipe.
   *
   * @param hide marks its sensitive columns
   */
  public static DiffInput files(
      EngineSession session, String name, InputHints hints, UnaryOperator<Dataset> hide) {
    return read(session, name, FileCheck.find(session, name, hints), Set.of(), hide);
  }

  /** Compares two inputs; {@code notes} hears what their readers decided or passed over. */
  public static Difference compare(
      EngineSession session,
      DiffInput first,
      DiffInput second,
      DiffOptions options,
      Consumer<String> notes) {
    DiffInput ours = first.readToMatch(second.side);
    DiffInput theirs = second.readToMatch(first.side);
    Stream.of(ours, theirs)
        .forEach(
            input -> input.notes.forEach(note -> notes.accept(input.side.name() + ": " + note)));
    session.progress().step("Comparing");
    return Diff.of(session.engine(), ours.side, theirs.side, options);
  }

  private static DiffInput read(
      EngineSession session,
      String name,
      List<DataFile> files,
      Set<String> asText,
      UnaryOperator<Dataset> hide) {
    InferredBatch reading;
    try {
      reading = InferredBatch.of(session, files, asText);
    } catch (WeirException e) {
      // Exit code 1 would say that the sides differ.
      throw e.exitCode() == ExitCode.DATA_FAILED
          ? WeirException.couldNotRun("Cannot read " + name + ": " + e.getMessage())
          : e;
    }
    Batch batch = reading.batch();
    Dataset data = batch.hidingShifted(hide.apply(batch.data()), column -> false);
    SensitiveStructKeys keys = SensitiveStructKeys.of(List.of(data), "");
    if (batch.invalid() > 0) {
      String found = name + " has " + reading.invalidRecords();
      throw WeirException.couldNotRun(found + ", so its rows are not known. Mend the file first.");
    }
    return new DiffInput(
        new DiffSide(name, data, typing(batch.records())),
        columns -> read(session, name, files, columns, hide),
        column -> reading.spelling(column).isPresent(),
        batch.notes().stream().map(keys::hideIn).toList());
  }

  private static DiffSide.Typing typing(Records records) {
    if (!records.untyped()) {
      return DiffSide.Typing.DECLARED;
    }
    boolean hasKinds =
        records.shapes().values().stream()
            .anyMatch(
                shape ->
                    shape.isMarkup()
                        || !Set.of(ColumnShape.Kind.UNTYPED).containsAll(shape.kinds()));
    return hasKinds ? DiffSide.Typing.INFERRED : DiffSide.Typing.FIELDS;
  }

  /** Rereads columns as text where the other side has text, which then meets the delivered text. */
  private DiffInput readToMatch(DiffSide other) {
    Set<String> asText = new LinkedHashSet<>();
    AlignedSides.pairs(side.data().schema(), other.data().schema())
        .forEach(
            (ours, theirs) -> {
              boolean isText = theirs.type().isText() || theirs.type().kind() == Type.Kind.FOREIGN;
              boolean isConverted = !ours.type().isText() && !ours.type().isNested();
              if (isText && isConverted && (other.isTyped() || isOddlySpelled.test(ours.name()))) {
                asText.add(ours.name());
              }
            });
    return side.isTyped() || asText.isEmpty() ? this : rereader.apply(asText);
  }
}
