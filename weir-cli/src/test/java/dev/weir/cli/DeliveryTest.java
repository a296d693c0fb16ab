package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Delivers and checks files of any name. */
abstract class DeliveryTest extends ProjectTest {
  static final String COLUMNS = "columns: {id: {type: int}, amount: {type: int}}\n";

  TempProject.Result load(String name, byte[] bytes, String contract) {
    project.contract("orders", "from: {files: 'inbox/*'}\n" + contract);
    project.write("inbox/" + name, bytes);
    return project.weir("run");
  }

  TempProject.Result check(String name, byte[] bytes, String... options) {
    return checkAt(project.write("loose/" + name, bytes).toString(), COLUMNS, options);
  }

  TempProject.Result checkAt(String data, String contract, String... options) {
    List<String> args = new ArrayList<>(List.of("check", data, "--suite"));
    args.add(project.write("suite.yml", contract).toString());
    args.addAll(List.of(options));
    return TempProject.command(args.toArray(String[]::new));
  }

  TempProject.Result pipe(byte[] bytes, String... options) {
    InputStream original = System.in;
    System.setIn(new ByteArrayInputStream(bytes));
    try {
      return checkAt("-", COLUMNS, options);
    } finally {
      System.setIn(original);
    }
  }

  List<String> quarantine() {
    return project.rows("select line, raw from quarantine.orders order by file, line");
  }

  static byte[] cut(byte[] bytes, int lost) {
    return Arrays.copyOf(bytes, bytes.length - lost);
  }

  /** Takes names and contents in turn, the contents as text or bytes. */
  static byte[] zip(Object... entries) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (int at = 0; at < entries.length; at += 2) {
        zip.putNextEntry(new ZipEntry((String) entries[at]));
        zip.write(
            entries[at + 1] instanceof String text
                ? text.getBytes(UTF_8)
                : (byte[]) entries[at + 1]);
      }
    }
    return bytes.toByteArray();
  }
}
