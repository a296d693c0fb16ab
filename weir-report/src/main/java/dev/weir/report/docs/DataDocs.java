package dev.weir.report.docs;

import dev.weir.core.Fingerprint;
import dev.weir.core.Lists;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.journal.Journal;
import dev.weir.core.journal.RunSummary;
import dev.weir.core.journal.TableStatistics;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.TableStatus;
import dev.weir.core.result.Verdict;
import dev.weir.core.settings.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Keeps a project's site current, by writing only the pages that have changed. */
public final class DataDocs {
  static final String INDEX = "index.html";
  static final String RUN_LIST = "runs.html";
  static final String TABLES = "tables/";
  static final String RUNS = "runs/";

  /** A stream makes a run each second, so only so many of those keep their pages. */
  private static final int STREAM_PAGES = 2_000;

  /** A run's page goes only once it is both so old and so many runs back. */
  private static final Duration PAGE_AGE = Duration.ofDays(90);

  private static final int LEAST_PAGES = 1_000;

  private final Journal journal;
  private final Path folder;
  private final SiteState state;

  private DataDocs(Journal journal, Path folder) {
    this.journal = journal;
    this.folder = folder;
    this.state = SiteState.in(folder);
  }

  /** Opens the site in a folder, which need not exist yet. */
  public static DataDocs of(Journal journal, Path folder) {
    return new DataDocs(journal, folder);
  }

  public static Path index(Path folder) {
    return folder.resolve(INDEX);
  }

  /** Renders the result of {@code weir check} as one page. */
  public static String page(String data, Contract contract, Verdict verdict, Clock clock) {
    return HtmlRenderer.render("run", RunView.ofCheck(data, contract, verdict, clock));
  }

  /** Returns false after a contract has changed, or a run has stopped before its pages. */
  boolean isCurrent() {
    return state.is(SiteState.BASIS, basis()) && keepsSecrets() && Files.exists(index(folder));
  }

  /** Returns false if the pages were written before the last change to {@code sensitive}. */
  boolean keepsSecrets() {
    return !Files.exists(folder) || state.is(SiteState.SECRECY, journal.secrecy());
  }

  /** Removes a site's pages, and those of its copies, if they may show what is now hidden. */
  static void withdraw(Path folder, String secrecy, Settings settings, Consumer<String> warn) {
    if (!pages(folder).isEmpty() && !SiteState.in(folder).is(SiteState.SECRECY, secrecy)) {
      removePages(folder);
      warn.accept(
          "The Data Docs may show values that are now hidden, so they are removed until a run"
              + " finishes.");
      var unused = new PublishedCopies(folder).renew(settings, warn);
    }
  }

  private static void removePages(Path folder) {
    pages(folder).forEach(page -> Scratch.deleteTree(folder.resolve(page)));
  }

  private String basis() {
    return Fingerprint.of(
        List.of(
            journal.latestRun(),
            journal.openDeliveries(),
            // A table becomes late without any change to the lake.
            journal.project().hasDeadlines()
                ? Lists.map(journal.status().tables(), table -> String.valueOf(table.due()))
                : List.of(),
            Lists.map(journal.project().contracts().values(), Contract::definition)));
  }

  /**
   * Writes the pages that changed, or all with the {@code WHOLE} effort. Failures to profile go to
   * {@code warn}.
   */
  public void update(TableStatistics.Effort effort, Consumer<String> warn) {
    Set<String> tables = journal.project().contracts().keySet();
    boolean hidesMore = !keepsSecrets();
    boolean isOutdated =
        hidesMore || !tables.containsAll(state.tables()) || state.run() > journal.latestRun();
    if (isOutdated) {
      // This comes before anything can fail, because these pages may show what is now sensitive.
      removePages(folder);
    }
    if (isOutdated || effort == TableStatistics.Effort.WHOLE || !Files.exists(index(folder))) {
      state.restart();
    }
    Set<String> changed = new HashSet<>();
    try {
      changed.addAll(journal.surveyTables(effort));
    } catch (WeirException e) {
      warn.accept("The Data Docs lack some column profiles. " + e.getMessage());
    }
    try (PageWriter writer = new PageWriter(folder, state::wrote)) {
      print(writer, changed);
    }
    // Until every copy has been renewed, each run tries again.
    boolean isSafe =
        !hidesMore || new PublishedCopies(folder).renew(journal.project().settings(), warn);
    state.finish(journal.latestRun(), isSafe ? journal.secrecy() : "", basis());
  }

  private void print(PageWriter writer, Set<String> changed) {
    long latest = journal.latestRun();
    List<RunSummary> runs = journal.runs(latest, RunListView.LENGTH);
    long expired = expire(latest);
    SiteLinks top = SiteLinks.of(journal, "", expired);
    SiteLinks below = SiteLinks.of(journal, "../", expired);
    if (expired > state.expired()) {
      state.expire(expired);
      // The pages of tables link to pages that have gone.
      changed.addAll(journal.project().contracts().keySet());
      if (state.run() > expired) {
        addRun(writer, below, expired + 1, journal.run(expired + 1));
        addList(writer, below, expired + RunListView.LENGTH);
      }
    }
    for (long number = Math.max(state.run(), expired) + 1; number <= latest; number++) {
      RunResult run = journal.run(number);
      run.outcomes().forEach(outcome -> changed.add(outcome.table()));
      if (number > latest - STREAM_PAGES || !isOfStream(run)) {
        addRun(writer, below, number, run);
      }
      long old = number - STREAM_PAGES;
      if (old > 0 && old <= state.run() && isOfStream(journal.run(old))) {
        remove(RUNS + old + ".html");
      }
      if (number % RunListView.LENGTH == 0) {
        addList(writer, below, number);
      }
    }
    writer.add(RUN_LIST, "runs", new RunListView(top, runs));
    for (TableStatus table : journal.status().tables()) {
      if (state.changeTable(table.table(), signature(table)) || changed.contains(table.table())) {
        writer.add(TABLES + table.table() + ".html", "table", new TableView(below, table, journal));
      }
    }
    writer.add(INDEX, "overview", new ProjectView(top, journal, runs));
  }

  private void addRun(PageWriter writer, SiteLinks site, long number, RunResult run) {
    writer.add(RUNS + number + ".html", "run", RunView.of(site, number, run, journal));
  }

  private void addList(PageWriter writer, SiteLinks site, long until) {
    RunListView list = new RunListView(site, journal.runs(until, RunListView.LENGTH));
    writer.add(RunListView.pageUntil(until), "runs", list);
  }

  /** Removes old runs' pages by the hundred, with their list, and returns the last such run. */
  private long expire(long latest) {
    Instant limit = journal.project().settings().engine().clock().instant().minus(PAGE_AGE);
    long expired = state.expired();
    while (expired + RunListView.LENGTH <= latest - LEAST_PAGES
        && Instant.parse(journal.runs(expired + RunListView.LENGTH, 1).get(0).at())
            .isBefore(limit)) {
      for (int i = 0; i < RunListView.LENGTH; i++) {
        remove(RUNS + ++expired + ".html");
      }
      remove(RunListView.pageUntil(expired));
    }
    return expired;
  }

  private void remove(String page) {
    if (folder.resolve(page).toFile().delete()) {
      state.wrote(page);
    }
  }

  /** Tells whether a run published only messages and what is built from them. */
  private boolean isOfStream(RunResult run) {
    Predicate<Outcome> isOfTopic =
        outcome ->
            outcome.path() != null
                && journal.project().originOf(outcome.table()).deliversMessages();
    return run.outcomes().stream().anyMatch(isOfTopic)
        && run.outcomes().stream()
            .allMatch(
                outcome ->
                    outcome.state() == DeliveryState.PUBLISHED
                        && (outcome.path() == null || isOfTopic.test(outcome)));
  }

  /** Returns a fingerprint of what a table's page shows that can change outside a run. */
  private String signature(TableStatus table) {
    return Fingerprint.of(
        Arrays.asList(
            journal.project().contract(table.table()).definition(),
            table.condition(),
            table.reason(),
            table.advice(),
            table.release(),
            table.due(),
            Lists.map(table.outcomes(), outcome -> outcome.delivery() + " " + outcome.state()),
            TableView.readers(table, journal),
            journal.decisions(table.table(), 1)));
  }

  /** Brings the copy that the project keeps up to date. What fails is sent the next time. */
  void keepPublished(SitePublisher copy) {
    boolean isKnown = state.is(SiteState.COPY, copy.id());
    if (!isKnown || !state.unpublished().isEmpty()) {
      if (isKnown) {
        Map<Boolean, List<String>> byPresence =
            state.unpublished().stream()
                .collect(Collectors.partitioningBy(page -> Files.exists(folder.resolve(page))));
        copy.send(folder, byPresence.getOrDefault(true, List.of()));
        byPresence.getOrDefault(false, List.of()).forEach(copy::remove);
      } else {
        copy.refuseOtherLakes(folder);
        copy.mirror(folder);
      }
      state.published(copy.id());
    }
  }

  /** Returns the relative paths of the site's pages that are in a folder. */
  static List<String> pages(Path folder) {
    List<String> pages = new ArrayList<>();
    for (String part : List.of(RUNS, TABLES, "")) {
      String[] names =
          Objects.requireNonNullElse(folder.resolve(part).toFile().list(), new String[0]);
      Arrays.stream(names).map(name -> part + name).filter(DataDocs::isPage).forEach(pages::add);
    }
    return pages;
  }

  static boolean isPage(String path) {
    return path.equals(INDEX)
        || path.equals(RUN_LIST)
        || path.matches("(" + RUNS + "(to-)?[0-9]+|" + TABLES + "[^/]+)\\.html");
  }
}
