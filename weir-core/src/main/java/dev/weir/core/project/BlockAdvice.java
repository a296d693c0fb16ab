package dev.weir.core.project;

import static java.util.Objects.requireNonNull;

import dev.weir.core.ExitCode;
import dev.weir.core.Lists;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.Product;
import dev.weir.core.result.Advice;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import dev.weir.core.settings.Invocation;
import dev.weir.core.sql.Sql;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells the person on call what to do about a block. */
public final class BlockAdvice {
  /** Fewer repeated keys may be a slip, even in a small file. */
  private static final int MANY_REPEATS = 5;

  /** At most so many checks get a command that shows their rows. */
  private static final int MOST_ROW_COMMANDS = 3;

  private final Outcome block;
  private final Project project;
  private final Invocation weir;
  private final String table;
  private final String contract;

  private BlockAdvice(Outcome block, Project project) {
    this.block = block;
    this.project = project;
    this.weir = project.settings().invocation();
    this.table = block.table();
    this.contract =
        project
                .originOf(table)
                .asProduct()
                .flatMap(Product::queryFile)
                .map(query -> query + " or ")
                .orElse("")
            + project.fileOf(table);
  }

  /** Returns the ways out that apply, which are none for an outcome that is not blocked. */
  public static Advice of(Outcome block, Project project) {
    return block.state() == DeliveryState.BLOCKED
        ? new BlockAdvice(block, project).advice()
        : Advice.NONE;
  }

  /** Returns the ways out for a delivery that has failed in the replay of some tables. */
  public static Advice ofReplay(Outcome block, Project project, Collection<String> tables) {
    if (block.exitCode() != ExitCode.DATA_FAILED || !tables.contains(block.table())) {
      return of(block, project);
    }
    Object[] replay = Sql.concat(List.of("replay"), List.copyOf(tables)).toArray();
    return Advice.NONE.and(
        "Change "
            + project.fileOf(block.table())
            + ", or skip the delivery if it is unpublished, then",
        project.settings().invocation().line(replay));
  }

  private Advice advice() {
    String replay = weir.line("replay", table);
    if (block.failed(Verdict.DAMAGED)) {
      return Advice.NONE
          .and("To repair what is damaged", weir.line("verify", "--repair"))
          .and("Or rebuild the table under today's contract", replay);
    }
    if (block.failed(Verdict.UNDONE)) {
      return orSkip(Advice.NONE.and("To load it again", replay));
    }
    if (block.failed(Verdict.MAX_WAIT)) {
      String wait = block.path() == null ? "Deliver what it waits for" : "Complete the delivery";
      return orLeave(
          orSkip(Advice.of(wait + " or raise max_wait in " + contract + ", then run again.")));
    }
    if (block.failed(Verdict.MANIFEST)) {
      return orSkip(Advice.of("Deliver the right file or a corrected manifest, then run again."));
    }
    if (block.failed(Verdict.ORDER)) {
      return orSkip(Advice.of("Settle its place as the finding says, then run again."));
    }
    return switch (block.exitCode()) {
      case INVALID ->
          block.failed(Verdict.COLUMNS_CHANGED)
              ? orPlan(
                  Advice.NONE.and(
                      "Undo the change to " + contract + ", or rebuild the table", replay))
              : orPlan(Advice.of("Correct " + contract + ", then run again."));
      case COULD_NOT_RUN -> Advice.of("Remove the cause, then run again.");
      case DATA_FAILED, PASSED -> orSkip(orAccept(orPlan(withRows(Advice.of(correction())))));
    };
  }

  private String correction() {
    Origin origin = project.originOf(table);
    if (block.delivery() == null) {
      boolean mayWaive =
          blockers().stream().allMatch(its -> its.version() != null && !its.stopped());
      return "Correct the data it is built from or change "
          + contract
          + ", then run again."
          + (mayWaive ? " To let a check fail for a while, give it warn_until." : "");
    }
    if (!origin.deliversMessages() && repeatsMostKeys(block.verdict())) {
      return "If its rows update published ones, set load: merge in "
          + contract
          + ", or load: replace if each file is the whole table. Otherwise correct the file. Then"
          + " run again.";
    }
    return origin.adviceOnBlock(block, contract);
  }

  private List<CheckResult> blockers() {
    return block.verdict() == null ? List.of() : block.verdict().blockers();
  }

  private Advice withRows(Advice advice) {
    Advice all = advice;
    List<CheckResult> withRows = Lists.filter(blockers(), result -> result.failedRows() > 0);
    for (CheckResult result : withRows.subList(0, Math.min(withRows.size(), MOST_ROW_COMMANDS))) {
      all = all.and("To see what failed " + result.name(), rows(block, result.name(), weir));
    }
    return all;
  }

  /** Returns the command that shows all rows that failed a check in a delivery or a product. */
  public static String rows(Outcome outcome, String check, Invocation weir) {
    return outcome.delivery() == null
        ? weir.line("rows", outcome.table(), check)
        : weir.line("rows", outcome.table(), check, "--delivery", outcome.delivery());
  }

  private Advice orPlan(Advice advice) {
    return advice.and("To try a change without publishing", weir.line("plan", table));
  }

  private Advice orAccept(Advice advice) {
    return AcceptRule.obstacle(block, project).isPresent()
        ? advice
        : advice.and(
            "To publish it all the same",
            weir.line("accept", requireNonNull(block.delivery()), "--reason", "say why"));
  }

  private Advice orSkip(Advice advice) {
    return block.delivery() == null
        ? advice
        : advice.and("To give up on this delivery", weir.line("skip", block.delivery()));
  }

  /** The result on records that have waited too long has their deliveries as its value. */
  private Advice orLeave(Advice advice) {
    if (!(blockers().get(0).observed() instanceof List<?> deliveries)) {
      return advice;
    }
    Object[] skip = Stream.concat(Stream.of("skip"), deliveries.stream()).toArray();
    return advice.and("To leave them in quarantine", weir.line(skip));
  }

  private static boolean repeatsMostKeys(@Nullable Verdict verdict) {
    return verdict != null
        && verdict.exitCode() == ExitCode.DATA_FAILED
        && verdict.checks().stream()
            .anyMatch(
                check ->
                    check.check().equals("unique")
                        && check.status().blocks()
                        && check.failedRows() >= MANY_REPEATS
                        && check.failedRows() * 2 > verdict.delivered());
  }
}
