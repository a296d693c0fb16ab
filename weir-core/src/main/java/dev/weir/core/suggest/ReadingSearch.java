package dev.weir.core.suggest;

import static java.util.Objects.requireNonNull;

import dev.weir.core.ContractEdit;
import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.Spelling;
import dev.weir.core.typing.ValueAdjustment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Changes how a column is read until its values convert. It first finds the texts that mean null,
 * then the spellings, and then a type that has room.
 */
final class ReadingSearch {
  private static final Type WIDE_DECIMAL = Type.decimal(Type.MAX_PRECISION, 18);

  /** Numbers with this many decimals come from floating-point error, and not from a measurement. */
  private static final int NOISY_PLACES = 12;

  private final ColumnTrial trial;
  private final String column;
  private final boolean isNew;
  private final Type type;
  private final List<ContractEdit> edits = new ArrayList<>();
  private ColumnReading reading;

  /** A column that {@code isNew} has no earlier files, and its type is only a place to start. */
  ReadingSearch(ColumnTrial trial, String column, ColumnReading present, boolean isNew) {
    this.trial = trial;
    this.column = column;
    this.isNew = isNew;
    this.reading = present;
    this.type = requireNonNull(present.type());
  }

  ColumnFit run() {
    findMarkers();
    findSpellings();
    if (trial.invalid(reading) > trial.invalid(wide())) {
      if (type.isNumber()) {
        findRoomForNumbers();
      } else {
        findRoomForTimes();
      }
    }
    if (isNew && reading.parse().isEmpty()) {
      // One file alone may not show the spelling that all of them do.
      reading = reading.parsing(trial.read(reading).spelling().stream().toList());
    }
    return new ColumnFit(reading, edits, trial.invalid(reading));
  }

  /** Returns the reading with a type that takes whatever is spelled right. */
  private ColumnReading wide() {
    return type.isTime()
        ? reading.as(Type.TIMESTAMPTZ).zoned().rounding()
        : type.isNumber()
            ? new ColumnReading(
                Type.DOUBLE, reading.parse(), reading.missing(), ValueAdjustment.NONE)
            : reading;
  }

  private ContractEdit edit(String key, ColumnReading from) {
    return ContractEdit.ofColumn(column, key, requireNonNull(from.keys().get(key)));
  }

  private void findMarkers() {
    ColumnReading marked = reading.lacking(trial.markers());
    if (!marked.equals(reading)) {
      reading = marked;
      edits.add(edit("missing", marked).commented("these become null").quoting(column));
    }
  }

  private void findSpellings() {
    if (trial.invalid(reading) == 0) {
      return;
    }
    List<SpellingFinder.Option> options = new SpellingFinder(trial, wide()).find();
    for (SpellingFinder.Option option : options) {
      ColumnReading spelled = reading.parsing(needed(option.parse()));
      ContractEdit edit = edit("parse", spelled).commented(remark(option.parse()));
      // The words of a boolean are its values.
      edit = type.equals(Type.BOOLEAN) ? edit.quoting(column) : edit;
      edits.add(option.condition() == null ? edit : edit.onlyIf(option.condition()));
    }
    if (!options.isEmpty()) {
      reading = reading.parsing(needed(options.get(0).parse()));
    }
  }

  /** A new column needs the plain spelling only if some of its values have it. */
  private List<String> needed(List<String> parse) {
    List<String> others = Lists.filter(parse, label -> !label.equals(Spelling.ISO));
    return isNew
            && !others.isEmpty()
            && trial.invalid(wide().parsing(others)) <= trial.invalid(wide().parsing(parse))
        ? others
        : parse;
  }

  private String remark(List<String> parse) {
    List<String> added = Lists.filter(parse, label -> !reading.parse().contains(label));
    return added.stream().anyMatch(label -> label.startsWith("epoch"))
        ? "the unit is told by the size of the numbers"
        : added.stream().anyMatch(label -> label.contains("%")) ? "12% is read as 0.12" : "";
  }

  private boolean suffices(ColumnReading other) {
    return trial.invalid(other) <= trial.invalid(wide());
  }

  private void findRoomForNumbers() {
    Type wider = Type.DOUBLE;
    if (type.equals(Type.INT) && suffices(reading.as(Type.BIGINT))) {
      wider = Type.BIGINT;
    } else if (suffices(reading.as(WIDE_DECIMAL))) {
      Type needed = trial.narrowest(reading.as(WIDE_DECIMAL));
      int places = Math.max(type.scale(), needed.scale());
      int whole = Math.max(type.wholeDigits(), needed.wholeDigits());
      if (places == type.scale() && needed.wholeDigits() < whole && whole == type.wholeDigits()) {
        // The type has room, so it refuses them for another reason, such as a leading zero.
        return;
      }
      wider = Type.decimal(Math.min(Type.MAX_PRECISION, whole + places), places);
    }
    boolean mayRound = !isNew && suffices(reading.rounding());
    boolean isNoise = wider.isFloating() || wider.scale() >= NOISY_PLACES;
    ContractEdit round = edit("round", reading.rounding());
    if (mayRound && isNoise && !type.isInteger()) {
      reading = reading.rounding();
      edits.add(round.commented("drops the digits beyond " + Plural.of(type.scale(), "place")));
    } else if (wider.isFloating() && !isNew) {
      edits.add(
          edit("type", reading.as(wider))
              .onlyIf("15 digits are enough; a published table then needs weir replay"));
      reading = reading.as(wider);
    } else if (suffices(reading.as(wider))) {
      retype(wider);
      if (mayRound) {
        edits.add(round.onlyIf("you would rather keep " + type + " and lose the further digits"));
      }
    }
  }

  private void retype(Type wider) {
    reading = reading.as(wider);
    edits.add(
        edit("type", reading)
            .commented(type.widensTo(wider) ? "" : "a published table then needs weir replay"));
  }

  private void findRoomForTimes() {
    List<Type> types = List.of(Type.DATE, Type.TIMESTAMP, Type.TIMESTAMPTZ);
    for (Type other : types.subList(Math.max(0, types.indexOf(type)), types.size())) {
      ColumnReading typed = reading.as(other);
      List<ColumnReading> ways =
          other.equals(Type.DATE)
              ? List.of(typed)
              : other.equals(Type.TIMESTAMP)
                  ? List.of(typed, typed.rounding())
                  : List.of(typed, typed.rounding(), typed.zoned(), typed.zoned().rounding());
      Optional<ColumnReading> found = Lists.find(ways, this::suffices);
      if (found.isPresent()) {
        takeTime(found.get());
        return;
      }
    }
  }

  private void takeTime(ColumnReading found) {
    ValueAdjustment present = reading.adjustment();
    Type other = requireNonNull(found.type());
    boolean gainsOffset = !isNew && other.equals(Type.TIMESTAMPTZ) && !type.equals(other);
    if (gainsOffset) {
      edits.add(
          edit("type", found)
              .onlyIf("you know the zone of the earlier files; set zone, then weir replay"));
    } else if (!type.equals(other)) {
      retype(other);
    }
    if (found.adjustment().zone() != null && present.zone() == null) {
      edits.add(
          edit("zone", found)
              .onlyIf("the times are in UTC; else name their zone, such as Europe/Berlin"));
    }
    if (found.adjustment().rounds() && !present.rounds()) {
      edits.add(edit("round", found).commented("to microseconds"));
    }
    reading = found;
  }
}
