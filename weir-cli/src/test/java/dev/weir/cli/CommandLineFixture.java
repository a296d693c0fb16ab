package dev.weir.cli;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a project with an {@code orders} table. */
abstract class CommandLineFixture {
  @TempDir Path temp;
  CommandLineProject project;

  @BeforeEach
  void createProject() {
    project = new CommandLineProject(temp.resolve("project"));
    project.contract("orders", CommandLineProject.ORDERS);
    chooseCatalog();
  }

  /** SQLite, unless a subclass runs the same tests on another. */
  void chooseCatalog() {}
}
