package dev.weir.cli.startup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Makes a tiny file of each format for the {@link TrainingRun}. ORC is left out, because it would
 * bring Hadoop into the class-data archive.
 */
public final class SampleFiles {
  public static final String CONTRACT = "checks: [{not_null: id}]";

  private static final String CSV = "id;paid;amount\n1;31.01.2026;1 234,50\n";

  private SampleFiles() {}

  /** Returns the files by name. Each passes {@link #CONTRACT}. */
  public static Map<String, byte[]> all() throws IOException {
    return Map.of(
        "a.jsonl", bytes("{'id':1}\n{'id':2,'items':[{'price':1.5}]}\n"),
        "a.json", bytes("{'orders':[{'id':1},{'id':2}]}"),
        "a.xml", bytes("<orders><order id='1'><a><b>2</b></a></order></orders>"),
        "a.csv.gz", gzip(),
        "a.zip", zip(Map.of("a.csv", CSV)),
        "a.xlsx", workbook(),
        "a.avro", avro());
  }

  private static byte[] bytes(String singleQuoted) {
    return singleQuoted.replace('\'', '"').getBytes(UTF_8);
  }

  private static byte[] gzip() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes(CSV));
    }
    return packed.toByteArray();
  }

  private static byte[] zip(Map<String, String> files) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(packed)) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        out.putNextEntry(new ZipEntry(file.getKey()));
        out.write(bytes(file.getValue()));
      }
    }
    return packed.toByteArray();
  }

  private static byte[] workbook() throws IOException {
    return zip(
        Map.of(
            "xl/workbook.xml", "<workbook><sheet name='a' id='a'/></workbook>",
            "xl/_rels/workbook.xml.rels", "<Relationship Id='a' Target='a.xml'/>",
            "xl/sharedStrings.xml", "<sst><si><t>id</t></si></sst>",
            "xl/a.xml",
                "<sheetData><row><c"
                    + " t='s'><v>0</v></c></row><row><c><v>1</v></c></row></sheetData>"));
  }

  /**
   * The file has one record in one block. Avro writes a small count or length as a byte of twice
   * its value.
   */
  private static byte[] avro() {
    String schema = "{'type':'record','name':'r','fields':[{'name':'id','type':'int'}]}";
    String sync = "0123456789abcdef";
    // The schema's length takes two bytes, of seven bits each.
    String length =
        new String(new char[] {(char) (2 * schema.length() | 0x80), (char) (schema.length() >> 6)});
    String file = "Obj\1\2\26avro.schema" + length + schema + "\0" + sync + "\2\2\2" + sync;
    return file.replace('\'', '"').getBytes(StandardCharsets.ISO_8859_1);
  }
}
