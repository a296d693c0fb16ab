package dev.weir.pipeline.evaluate;

import static dev.weir.formats.fixture.TestWorkbooks.book;
import static dev.weir.formats.fixture.TestWorkbooks.number;
import static dev.weir.formats.fixture.TestWorkbooks.row;
import static dev.weir.formats.fixture.TestWorkbooks.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.PipelineProject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests that a table remembers how its deliveries spell numbers. */
class SpellingMemoryTest {
  private static final String PAY =
      "from: {files: 'inbox/*/pay.*'}\ncolumns: {id: int, amount: {type: 'decimal(12,3)'}}\n";

  private final PipelineProject project;

  SpellingMemoryTest(@TempDir Path folder) {
    project = new PipelineProject(folder);
    project.contract("pay", PAY);
  }

  private void deliver(int night, String amount) {
    project.deliver(night, "pay", "id;amount", night + ";" + amount);
  }

  private List<String> amounts() {
    return project.rows("select amount::double::text from pay order by id");
  }

  @Test
  void holdsWithinARunAndAcrossRunsButNotForNumbersInAWorkbook() throws IOException {
    deliver(1, "1.234,5");
    deliver(2, "2.500");
    project.run(0);
    deliver(3, "3.500");
    project.write(
        "inbox/4/pay.xlsx",
        book(
            false,
            row(1, text("id"), text("amount"))
                + row(2, number("4"), number("1.234"))
                + row(3, number("5"), text("1.000,5"))));
    project.run(0);
    assertThat(amounts()).containsExactly("1234.5", "2500.0", "3500.0", "1.234", "1000.5");
  }

  @Test
  void changeOfSpellingIsBlockedUntilParseSettlesItAndAReplayReadsEachFileAsBefore() {
    deliver(1, "1.234,5");
    deliver(2, "2.500");
    project.deliver(3, "pay", "id;amount", "3;3.5", "3;3.500");
    project.run(1).says("earlier deliveries", "parse: '1234.56'");
    project.contract("pay", PAY.replace("3)'}", "3)', parse: '1234.56'}"));
    project.run(0);
    project.contract("pay", PAY);
    project.replay("pay").exits(0);
    deliver(4, "4.500");
    project.run(0);
    assertThat(amounts()).containsExactly("1234.5", "2500.0", "3.5", "3.5", "4.5");
  }

  @Test
  void laterFileExposesAFirstOneThatWasMisreadAndAReplayMendsIt() {
    deliver(1, "1.500");
    deliver(2, "1.234,5");
    project.run(1).says("misread", "parse: '1.234,56'");
    project.contract("pay", PAY.replace("3)'}", "3)', parse: '1.234,56'}"));
    project.replay("pay").exits(0);
    project.contract("pay", PAY);
    deliver(3, "3.500");
    project.run(0);
    assertThat(amounts()).containsExactly("1500.0", "1234.5", "3500.0");
  }

  @Test
  void rollbackForgetsWhatTheUndoneDeliveriesSettled() {
    deliver(1, "750");
    project.run(0);
    deliver(2, "1.234,5");
    project.run(0);
    project.rollback(1).exits(0);
    project.skip("2").exits(0);
    deliver(3, "3.500");
    project.run(0);
    assertThat(amounts()).containsExactly("750.0", "3.5");
  }

  @Test
  void tableLoadedUnderFormatOneGoesByTheNotesOfItsVerdicts() {
    deliver(1, "1.234,5");
    project.run(0);
    project.alterCatalog("DELETE FROM weir_spellings");
    deliver(2, "2.500");
    deliver(3, "750");
    project.run(0);
    assertThat(amounts()).containsExactly("1234.5", "2500.0", "750.0");
    // The last delivery has no note, so it may have been in the plain spelling.
    project.alterCatalog("DELETE FROM weir_spellings");
    deliver(4, "4.500");
    project.run(1).says("can be read as");
  }

  @Test
  void eachLeafOfANestedColumnHasItsOwn() {
    project.contract(
        "pay",
        "from: {files: 'inbox/*/pay.*'}\ncolumns: {id: int, v: 'struct<a double, b double>'}\n");
    project.write("inbox/1/pay.jsonl", "{\"id\":1,\"v\":{\"a\":\"1.234,5\",\"b\":\"1.5\"}}\n");
    project.write("inbox/2/pay.jsonl", "{\"id\":2,\"v\":{\"a\":\"2.500\",\"b\":\"2.500\"}}\n");
    project.write(
        "inbox/3/pay.jsonl", "{\"id\":3,\"v\":{\"a\":\"1,5\"}}\n{\"id\":4,\"v\":{\"a\":4.125}}\n");
    project.run(0);
    assertThat(project.rows("select concat_ws(' ', v.a, v.b) from pay order by id"))
        .containsExactly("1234.5 1.5", "2500.0 2.5", "1.5", "4.125");
  }
}
