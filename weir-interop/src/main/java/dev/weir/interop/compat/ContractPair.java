package dev.weir.interop.compat;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.compat.ChangeEffect;
import dev.weir.core.compat.Compatibility;
import dev.weir.core.compat.ContractChange;
import dev.weir.core.config.ConfigFile;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractFiles;
import dev.weir.core.contract.ContractSql;
import dev.weir.core.contract.RealPath;
import dev.weir.core.contract.SuiteReader;
import dev.weir.core.macro.Macros;
import dev.weir.core.origin.SqlFileOrigin;
import dev.weir.core.settings.Definitions;
import dev.weir.core.settings.Settings;
import dev.weir.core.settings.VariableExpansion;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads two versions of a contract, each with its own {@code sql_file} and macros. One that was
 * taken out of its project has neither. To lend it the other's would hide their changes, so each
 * that it needs is reported as unknown.
 *
 * @param current the project that the command runs in
 */
record ContractPair(
    Path old,
    Path next,
    @Nullable Settings current,
    Environment environment,
    Consumer<String> notes) {
  Compatibility compare() {
    boolean isOneFile = isSame(Optional.of(old), Optional.of(next));
    Version before = Version.read(old, environment);
    Version after = Version.read(next, environment);
    // A copy beside the contract finds today's files, as the contract does.
    boolean sharesQuery = !isOneFile && isSame(before.queryFile(), after.queryFile());
    boolean sharesMacros = !isOneFile && isSame(before.settingsFile(), after.settingsFile());
    Contract first = contract(before, after, before.hasQueryFile() && !sharesQuery);
    // In a project a missing file is an error, as it is for a run.
    Contract second = contract(after, before, after.hasQueryFile() || !after.isLoose());
    List<ContractChange> changes = new ArrayList<>(ContractComparison.of(first, second).changes());
    Optional<ContractChange> ofOld =
        before.isLoose() || sharesMacros ? unknownMacros("OLD", first) : Optional.empty();
    Optional<ContractChange> ofNew =
        after.isLoose() ? unknownMacros("NEW", second) : Optional.empty();
    if (!isOneFile) {
      ofOld.or(() -> ofNew).ifPresent(changes::add);
    }
    return new Compatibility(changes);
  }

  /** The text is kept, because a pipe can be read only once. */
  private record Version(Path file, String text, Node root) {
    static Version read(Path file, Environment environment) {
      String text = ConfigFile.read(file, file.toString());
      return new Version(
          file,
          text,
          VariableExpansion.inSuite(SuiteReader.parse(text, file.toString()), environment));
    }

    Optional<Path> queryFile() {
      return SqlFileOrigin.fileOf(root, file);
    }

    boolean hasQueryFile() {
      return queryFile().filter(Files::isRegularFile).isPresent();
    }

    /** Tells whether it lies outside any project, and so has no macros of its own. */
    boolean isLoose() {
      return settingsFile().isEmpty();
    }

    Optional<Path> settingsFile() {
      return ContractFiles.projectOf(file)
          .map(project -> project.resolve(Settings.FILE))
          .filter(Files::exists);
    }
  }

  private Contract contract(Version version, Version other, boolean hasQueryFile) {
    Path file = version.file();
    Node root =
        hasQueryFile
            ? SqlFileOrigin.inline(
                version.root(),
                file,
                file.toString(),
                node -> VariableExpansion.inSuite(node, environment))
            : version.root();
    boolean isLoose = version.isLoose();
    Definitions definitions =
        ContractFiles.definitionsFor(
            isLoose && current == null ? other.file() : file, current, environment);
    try {
      return SuiteReader.read(
          root, version.text(), file, file.toString(), Map.of(), definitions, notes);
    } catch (WeirException e) {
      if (!isLoose || definitions.macros() == Macros.NONE) {
        throw e;
      }
      // Its calls may not fit today's macros. Left as they are, they show as changed SQL.
      Definitions withoutMacros = new Definitions(definitions.checkTypes(), Macros.NONE);
      return SuiteReader.read(
          root, version.text(), file, file.toString(), Map.of(), withoutMacros, notes);
    }
  }

  private static Optional<ContractChange> unknownMacros(String side, Contract contract) {
    Set<Node.Entry> called = ContractSql.macrosOf(contract);
    return called.isEmpty()
        ? Optional.empty()
        : Optional.of(unknown("macros", side, Names.list(called, Node.Entry::name)));
  }

  /** Returns the change for something that one side uses, and that is not among its own files. */
  static ContractChange unknown(String subject, String side, String what) {
    ChangeEffect effect = ChangeEffect.unproved("it may have changed");
    String text =
        "cannot be compared, because %s came without its own %s. Name %1$s in a checkout of its own, as after: git worktree add --detach ../old main"
            .formatted(side, what);
    return ContractChange.of(subject, text, effect, effect);
  }

  private static boolean isSame(Optional<Path> one, Optional<Path> other) {
    return one.isPresent() && one.map(RealPath::of).equals(other.map(RealPath::of));
  }
}
