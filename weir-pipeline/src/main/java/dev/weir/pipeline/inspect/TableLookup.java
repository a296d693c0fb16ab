package dev.weir.pipeline.inspect;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.engine.TableName;
import dev.weir.core.project.Project;
import dev.weir.core.sensitivity.Sensitivity;
import dev.weir.core.sensitivity.SensitivityMemory;
import dev.weir.core.settings.Settings;
import dev.weir.lake.Lake;
import dev.weir.pipeline.disclosure.Disclosure;
import dev.weir.pipeline.disclosure.ReleaseTables;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the published table that a command line names, as {@code orders} or {@code orders@3}. */
public final class TableLookup {
  private static final Pattern IN_RELEASE = Pattern.compile("(.+)@([0-9]{1,18})");

  private TableLookup() {}

  /** Returns nothing if the name is not one of the project's tables, and so may be a file's. */
  public static Optional<Dataset> find(Settings settings, String name) {
    Matcher parts = IN_RELEASE.matcher(name);
    String table = parts.matches() ? parts.group(1) : name;
    Set<String> tables = Project.tableNames(settings);
    if (!tables.contains(table)) {
      if (parts.matches()) {
        throw unknown(table, tables);
      }
      return Optional.empty();
    }
    Project project = Project.read(settings);
    Lake lake = Lake.require(settings);
    return lake.closeCatalogAfter(
        () -> {
          long release =
              parts.matches() ? Long.parseLong(parts.group(2)) : lake.history().latestRelease();
          if (parts.matches()) {
            lake.history().requireKept(release);
          }
          if (lake.iceberg().read(TableName.of(table), release).isEmpty()) {
            throw parts.matches() ? notIn(table, release) : unpublished(table);
          }
          return ReleaseTables.of(lake, project, release, Set.of()).find(table);
        });
  }

  /** Returns what is hidden in a project, by its contracts and by its lake if it has one. */
  public static Sensitivity sensitivity(Settings settings) {
    Project project = Project.readIfAny(settings);
    return Lake.open(settings)
        .map(lake -> lake.closeCatalogAfter(() -> Disclosure.of(project, lake).sensitivity()))
        .orElseGet(
            () -> new Sensitivity(SensitivityMemory.EMPTY.with(project.contracts().values())));
  }

  /** Returns a project's tables, to check files against. None is opened until it is needed. */
  public static Tables all(Settings settings) {
    return Tables.lazy(
        Project.tableNames(settings),
        name -> {
          Project project = Project.read(settings);
          return Lake.open(settings)
              .map(lake -> lake.closeCatalogAfter(() -> ReleaseTables.of(lake, project).find(name)))
              .orElseGet(() -> project.contract(name).declared());
        });
  }

  static WeirException unknown(String table, Set<String> known) {
    return WeirException.invalid(
        "There is no table '" + table + "'. " + Names.suggest(table, known));
  }

  static WeirException unpublished(String table) {
    return WeirException.invalid(
        "Nothing of " + table + " has been published yet. To see why: weir status");
  }

  static WeirException notIn(Object table, long release) {
    return WeirException.invalid(
        table + " is not in release " + release + "; it was first published later.");
  }
}
