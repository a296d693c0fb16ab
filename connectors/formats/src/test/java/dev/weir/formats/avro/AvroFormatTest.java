package dev.weir.formats.avro;

import static dev.weir.formats.fixture.TestArchives.cut;
import static dev.weir.formats.fixture.TestAvroFiles.ORDERS;
import static dev.weir.formats.fixture.TestAvroFiles.avro;
import static dev.weir.formats.fixture.TestAvroFiles.ofSchema;
import static dev.weir.formats.fixture.TestAvroFiles.record;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.formats.fixture.FormatFixture;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.LocalDate;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AvroFormatTest extends FormatFixture {

  @Test
  void declaredTypeTakesOnlyWhatItHoldsExactly() throws IOException {
    byte[] file = avro("null", ORDERS, "{'id':1,'amount':10.0}", "{'id':2,'amount':2.5}");
    load("o.avro", file, "max_invalid: 1\n" + COLUMNS);
    assertThat(ids()).containsExactly("1");
    assertThat(invalidRecords()).containsExactly("2|{\"id\":2,\"amount\":2.5}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2", "xz"})
  void wholeFileIsReadAndCutFileBlocks(String codec) throws IOException {
    byte[] file = avro(codec, ORDERS, "{'id':1,'amount':1.0}", "{'id':2,'amount':2.0}");
    checkUnnamed(file).passes();
    for (int lost : new int[] {1, 16, 20, 26}) {
      check("o.avro", cut(file, lost)).fails().says("not whole Avro");
    }
  }

  @Test
  void undeclaredColumnsKeepTheirTypes() throws IOException {
    String fields =
        """
        {'name':'s','type':['null','string']},
        {'name':'e','type':{'type':'enum','name':'e','symbols':['A']}},
        {'name':'f','type':'float'},
        {'name':'d','type':{'type':'int','logicalType':'date'}},
        {'name':'t','type':{'type':'long','logicalType':'timestamp-micros'}},
        {'name':'n','type':{'type':'record','name':'n','fields':[
          {'name':'p','type':{'type':'bytes','logicalType':'decimal','precision':22,'scale':2}},
          {'name':'l','type':{'type':'array','items':['null','string']}}]}},
        {'name':'m','type':{'type':'map','values':'double'}},
        {'name':'u','type':['int','string']}
        """;
    String row =
        "{'s':%s,'e':'A','f':0.1,'d':%d,'t':-1,'m':{'k':0.5},'u':{'int':7},'n':{'p':'\\u0001aaaaaaaa','l':[{'string':''},null,{'string':'NULL'},{'string':'a,\\n"
            + "]'}]}}";
    byte[] file =
        avro(
            "null",
            fields,
            row.formatted("{'string':''}", 1),
            row.formatted("null", 2),
            row.formatted("{'string':'\\u00010'}", 3),
            row.formatted("null", Integer.MAX_VALUE));
    load("o.avro", file, "max_invalid: 1\nchecks: [{not_null: {column: e}}]");
    assertThat(rows("select s from orders order by d")).containsExactly("", "null", "\1" + "0");
    assertThat(
            rows(
                "select distinct e, f, epoch_us(t), n.p::text, n.l, m[1].value, u.int from orders"))
        .containsExactly("A|0.1|-1|254637408390029888.97|[\"\",null,\"NULL\",\"a,\\n]\"]|0.5|7");
    assertThat(rows("select distinct typeof(d), typeof(t), typeof(n.p) from orders"))
        .containsExactly("DATE|TIMESTAMP WITH TIME ZONE|DECIMAL(22,2)");
    assertThat(malformedReasons()).containsExactly("4|has a date outside the years 1 to 9999 in d");
  }

  @Test
  void typeThatHoldsItselfIsRefused() throws IOException {
    check("o.avro", avro("null", "{'name':'next','type':['null','r']}"))
        .fails()
        .says("holds itself");
  }

  @Test
  void aUnionOfRecordsHasTheFieldsOfAll() throws IOException {
    String at = "{'name':'at','type':{'type':'long','logicalType':'timestamp-nanos'}}";
    String schema =
        "[%s,%s,%s]"
            .formatted(
                record(
                    "Placed",
                    "{'name':'id','type':'int'},{'name':'x','type':{'type':'array','items':'int'}},"
                        + at),
                record("Paid", at + ",{'name':'x','type':'string'},{'name':'id','type':'long'}"),
                record("Dropped", "{'name':'id','type':['null','int']}"));
    byte[] file =
        ofSchema(
            "null",
            schema,
            "{'Placed':{'id':1,'x':[7],'at':1000}}",
            "{'Paid':{'id':4294967296,'x':'a','at':2000}}",
            "{'Dropped':{'id':{'int':3}}}");
    load("o.avro", file, "checks: [not_null: id]");
    assertThat(rows("select record_type, id, x, epoch_us(\"at\") from orders order by id"))
        .containsExactly(
            "Placed|1|{\"Placed\":[7],\"Paid\":null}|1",
            "Dropped|3|null|null",
            "Paid|4294967296|{\"Placed\":null,\"Paid\":\"a\"}|2");
  }

  @Test
  void aRecordThatMayBeNullHasItsOwnFields() throws IOException {
    byte[] file =
        ofSchema(
            "null", "['null'," + record("r", ORDERS) + "]", "{'r':{'id':1,'amount':2.0}}", "null");
    read("o.avro", file, "");
    assertThat(rows("from orders order by id")).containsExactly("1|2.0", "null|null");
  }

  @Test
  void aFieldKeepsItsNameAndItsNanosecondsInAUnion() throws IOException {
    String fields = "{'name':'record_type','type':{'type':'long','logicalType':'timestamp-nanos'}}";
    byte[] file =
        ofSchema(
            "null",
            "[" + record("a.r", fields) + "," + record("b.r", fields) + "]",
            "{'a.r':{'record_type':1000}}",
            "{'b.r':{'record_type':1001}}");
    load("o.avro", file, "columns: {record_type_: text, record_type: text}");
    assertThat(rows("from orders order by all"))
        .containsExactly(
            "a.r|1970-01-01 00:00:00.000001+00", "b.r|1970-01-01 00:00:00.000001001+00");
  }

  @Test
  void aDecimalWithItsOwnScaleIsANumber() throws IOException {
    String field = "{'name':'v','type':{'type':'bytes','logicalType':'big-decimal'}}";

    read(
        "o.avro",
        avro("null", field, "{'v':'\\u0004\\u0001\\u0001\\u0004'}"),
        "columns: {v: 'decimal(9,2)'}");

    assertThat(rows("select v::text from orders")).containsExactly("2.57");
  }

  @Test
  void julianDatesOfSpark2AreReadAsTheyWereMeant() throws IOException {
    org.apache.avro.Schema date =
        org.apache.avro.LogicalTypes.date()
            .addToSchema(org.apache.avro.Schema.create(org.apache.avro.Schema.Type.INT));
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (DataFileWriter<Integer> out = new DataFileWriter<>(new GenericDatumWriter<>(date))) {
      out.setMeta("org.apache.spark.version", "2.4.8").create(date, file);
      out.append((int) LocalDate.of(0, 12, 30).toEpochDay());
    }

    read("o.avro", file.toByteArray(), "columns: {value: date}");

    assertThat(rows("select value::text from orders")).containsExactly("0001-01-01");
  }
}
