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

/**
 * A published table as a command line names it: {@code orders}, or {@code orders@3} in release 3.
 */
public final class TableLookup {
  private static final Pattern IN_RELEASE = Pattern.compile("(.+)@([0-9]{1,18})");

  private TableLookup() {}

  /** Empty if the name is not one of the project's tables, and so may be a file's. */
  public static Optional<Dataset> find(Settings settings, String name) {
    Matcher parts = IN_RELEASE.matcher(name);
    String table = parts.matches() ? parts.group(1) : name;
    Set<String> tables = Project.tableNames(settings);
    if (!tables.contains(table)) {
      if (parts.matches()) {
        throw WeirException.invalid(
            "There is no table '" + table + "'. " + Names.suggest(table, tables));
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
            throw WeirException.invalid(
                parts.matches()
                    ? table + " is not in release " + release + "; it was first published later."
                    : "Nothing of " + table + " has been published yet. To see why: weir status");
          }
          return ReleaseTables.of(lake, project, release, Set.of()).find(table);
        });
  }

  /** What is hidden in a project, by its contracts and by its lake if it has one. */
  public static Sensitivity sensitivity(Settings settings) {
    Project project = Project.readIfAny(settings);
    return Lake.open(settings)
        .map(lake -> lake.closeCatalogAfter(() -> Disclosure.of(project, lake).sensitivity()))
        .orElseGet(
            () -> new Sensitivity(SensitivityMemory.EMPTY.with(project.contracts().values())));
  }

  /**
   * All of a project's tables, for checking files against. Nothing is opened until one is needed.
   */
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
}
