package dev.weir.core.suggest;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.Spelling;
import dev.weir.core.typing.SpellingMemory;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the {@code parse} that reads a column's values, and still reads those of earlier files. */
final class SpellingFinder {
  /** Each round sees only a sample of what the last one left. */
  private static final int ROUNDS = 4;

  private static final int MOST_SPELLINGS = 8;

  private final ColumnTrial trial;
  private final ColumnReading wide;
  private final Type type;
  private final List<String> present;

  /** Holds a value for {@code parse}. Without a {@code condition}, it is certain. */
  record Option(List<String> parse, @Nullable String condition) {}

  private record Attempt(SenderHabit habit, List<String> parse, long invalid, boolean dropsSome) {}

  /** The type of {@code wide} holds any value, so that only a spelling can be at fault. */
  SpellingFinder(ColumnTrial trial, ColumnReading wide) {
    this.trial = trial;
    this.wide = wide;
    this.type = requireNonNull(wide.type());
    this.present = wide.parse().isEmpty() ? implied() : wide.parse();
  }

  /** Returns the spellings that the column has been read in without a {@code parse}. */
  private List<String> implied() {
    return Stream.of(trial.remembered(), trial.read(wide).spelling())
        .flatMap(Optional::stream)
        .filter(
            label ->
                spelling(label).isPresent()
                    && !SpellingMemory.named(label).filter(Spelling::isPlain).isPresent())
        .distinct()
        .toList();
  }

  /** Returns nothing if no spelling helps, and two options where the values cannot tell. */
  List<Option> find() {
    long before = trial.invalid(wide);
    if (before == 0) {
      return List.of();
    }
    List<Attempt> attempts =
        Stream.of(SenderHabit.values())
            .map(this::attempt)
            .filter(attempt -> attempt.invalid() < before)
            .sorted(Comparator.comparingLong(Attempt::invalid).thenComparing(Attempt::dropsSome))
            .toList();
    if (attempts.isEmpty()) {
      return List.of();
    }
    Attempt best = attempts.get(0);
    List<Attempt> rivals =
        Lists.filter(
            attempts,
            other ->
                other.habit() != SenderHabit.YEAR_FIRST && !other.parse().equals(best.parse()));
    if (rivals.stream().anyMatch(rival -> isMixed(best, rival))) {
      return List.of();
    }
    List<Attempt> equals =
        Lists.filter(
            rivals,
            other -> other.invalid() == best.invalid() && other.dropsSome() == best.dropsSome());
    if (equals.isEmpty() || (type.isNumber() && !trial.hasMatch(".*[.,].*"))) {
      return List.of(new Option(best.parse(), caveat(best)));
    }
    return Lists.map(
        List.of(best, equals.get(0)),
        each -> new Option(each.parse(), each.habit().condition(type)));
  }

  /** Where some values show one habit and some the other, the rest can be read under neither. */
  private boolean isMixed(Attempt best, Attempt rival) {
    Set<String> left = new HashSet<>(trial.rejected(wide.parsing(best.parse())));
    return !left.isEmpty()
        && ColumnTrial.ofTexts(trial.session(), left).invalid(wide.parsing(rival.parse()))
            < left.size();
  }

  private @Nullable String caveat(Attempt attempt) {
    if (attempt.dropsSome()) {
      return "all files are written so; those in the present spelling could not be read again";
    }
    long signs =
        attempt.parse().stream()
            .map(SenderHabit::signOf)
            .filter(sign -> !sign.isEmpty())
            .distinct()
            .count();
    if (signs > 1) {
      return "numbers with different signs may share a column; the signs are not kept";
    }
    return attempt.parse().stream().filter(label -> label.startsWith("epoch")).count() > 1
        ? "the column really mixes units"
        : null;
  }

  private Attempt attempt(SenderHabit habit) {
    List<String> added = List.of();
    List<String> parse = list(present, added, true);
    for (int round = 0; round < ROUNDS && trial.invalid(wide.parsing(parse)) > 0; round++) {
      List<String> more = guess(habit, trial.rejected(wide.parsing(parse)));
      added = Sql.concat(added, more).stream().distinct().toList();
      parse = list(present, added, true);
      if (added.size() > MOST_SPELLINGS) {
        return new Attempt(habit, parse, trial.count(), false);
      }
    }
    List<String> found = added;
    List<String> kept =
        Lists.filter(present, label -> found.stream().noneMatch(other -> contradict(label, other)));
    List<String> alone = list(kept, found, !type.isNumber());
    // Both orders in one list would make most dates of the earlier files ambiguous.
    boolean mustChoose =
        !found.isEmpty()
            && (type.isTime()
                || trial.invalid(wide.parsing(alone)) < trial.invalid(wide.parsing(parse)));
    List<String> chosen = mustChoose ? alone : parse;
    boolean dropsPoint =
        type.isNumber()
            && wide.parse().isEmpty()
            && trial.remembered().isPresent()
            && present.isEmpty();
    return new Attempt(
        habit,
        chosen,
        trial.invalid(wide.parsing(chosen)),
        mustChoose && (kept.size() < present.size() || dropsPoint));
  }

  /** Prefers {@code iso} to a pattern for plain times, because it reads all their variants. */
  private List<String> guess(SenderHabit habit, List<String> texts) {
    List<String> iso = List.of(Spelling.ISO);
    boolean arePlainTimes =
        type.isTime()
            && !wide.parse().isEmpty()
            && !texts.isEmpty()
            && ColumnTrial.ofTexts(trial.session(), Set.copyOf(texts)).invalid(wide.parsing(iso))
                == 0;
    return arePlainTimes
        ? iso
        : Lists.filter(habit.of(texts, type), label -> spelling(label).isPresent());
  }

  /** A column without a {@code parse} reads the plain spelling, so its new list must too. */
  private List<String> list(List<String> kept, List<String> added, boolean withPlain) {
    List<String> plain = withPlain && wide.parse().isEmpty() ? List.of(Spelling.ISO) : List.of();
    return TimePatterns.withoutTwins(Sql.concat(kept, added, plain).stream().distinct().toList());
  }

  private boolean contradict(String label, String other) {
    return remembered(label).anyMatch(one -> remembered(other).anyMatch(one::contradicts));
  }

  private Stream<Spelling> remembered(String label) {
    return spelling(label).stream().flatMap(spelling -> spelling.remembered().stream());
  }

  private Optional<Spelling> spelling(String label) {
    try {
      return Optional.of(Spelling.declared(Node.scalar("parse", Node.Kind.TEXT, label), type));
    } catch (WeirException notASpelling) {
      return Optional.empty();
    }
  }
}
