package org.jadios.core.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jadios.NotFoundException;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.codec.blosc.BloscEncoder;
import org.jadios.codec.blosc.BloscEncoder.Compressor;
import org.jadios.codec.blosc.BloscEncoder.Filter;
import org.jadios.codec.blosc.BloscEncoder.Shuffle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
    private static String sample(String form) throws IOException {
        try (InputStream in = ConfigFileTest.class.getResourceAsStream("sample." + form)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static ConfigFile parse(String form, String text) {
        return ConfigFile.parse(Path.of("c." + form), text.getBytes(UTF_8));
    }

    private static void assertIsTheSample(String form, byte[] content) {
        List<String> warnings = Warnings.of(() -> {
            ConfigFile file = ConfigFile.parse(Path.of("c." + form), content);
            IoConfig sim = file.io("sim", List.of());
            assertThat(sim.engine()).contains("BP5");
            Settings settings = sim.settings();
            assertThat(settings.aggregators(8)).isEqualTo(2);
            assertThat(settings.openTimeout()).hasSeconds(60);
            assertThat(settings.asyncWrite()).isTrue();
            assertThat(settings.maxBufferSize()).hasValue(16 << 20);
            assertThat(LongStream.range(0, 99).filter(settings.selectedSteps().orElseThrow()))
                    .containsExactly(1L, 2L, 3L, 4L, 5L);
            assertThat(sim.operations())
                    .isEqualTo(Map.of(
                            "température",
                                    new BloscEncoder(Compressor.ZSTD, 7, Shuffle.BYTE, 0, 128, 0, Filter.DEFLATE),
                            "p", new BloscEncoder(Compressor.ZSTD, 1, Shuffle.BYTE, 0, 128, 0, Filter.DEFLATE)));
            assertThatThrownBy(file.io("viz", List.of())::engine).hasMessageContaining("'SSC' is not supported");
            assertThat(file.io("other", List.of()).engine()).isEmpty();
        });
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"xml", "yaml"})
    void readsAFileAsEditorsSaveIt(String form) throws IOException {
        String text = sample(form);
        assertIsTheSample(form, text.getBytes(UTF_8));
        assertIsTheSample(form, ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(UTF_8));
        assertIsTheSample(form, ("\n\n" + text.strip()).getBytes(UTF_8));
        assertIsTheSample(form, text.getBytes(UTF_16));
        assertIsTheSample(
                form, text.replace("Engine", "engine").replace("SubS", "subs").getBytes(UTF_8));
    }

    @Test
    void seesThroughCharactersThatLookLikeOthers() throws IOException {
        String text = sample("yaml");
        assertIsTheSample(
                "yaml",
                text.replace("Streams: 2", "Streams\u00a0: \uff12\u00a0").getBytes(UTF_8));
        assertThat(Warnings.of(() ->
                        parse("yaml", text.replace("sim", "\uff53\uff49\uff4d")).io("sim", List.of())))
                .singleElement()
                .asString()
                .contains("has no IO 'sim'");
        assertThatThrownBy(() -> parse("yaml", text.replace("IO: \"sim", "IO:\u00a0\"sim")))
                .hasMessageContainingAll("not valid YAML", "line 3 has a no-break space");
    }

    @Test
    void readsTheXmlThatOnlyAdios2Accepts() throws IOException {
        String text = sample("xml");
        assertIsTheSample("xml", ("<!-- A licence -->\n" + text).getBytes(UTF_8));
        assertIsTheSample(
                "xml", text.replace("One operator", "---- mpiexec --n 4 ---").getBytes(UTF_8));
        assertIsTheSample("xml", text.replace("?>", " encoding='ISO-8859-1'?>").getBytes(ISO_8859_1));
    }

    @Test
    void followsYamlAliases() {
        ConfigFile file = parse("yml", "- IO: a\n  Engine: &e {Type: HDF5, Threads: 3}\n- IO: b\n  Engine: *e\n");
        assertThat(file.io("b", List.of()).engine()).contains("HDF5");
        assertThat(file.io("b", List.of()).settings().threads()).isEqualTo(3);
    }

    @Test
    void acceptsEmptyParts() {
        assertThat(parse("xml", "<adios-config/>").io("a", List.of()).engine()).isEmpty();
        assertThat(Warnings.of(() -> parse("yaml", "---\n# nothing yet\n"))).containsExactly("c.yaml configures no IO");
        assertThat(parse("yaml", "- IO: a\n  Engine:\n  Variables:\n")
                        .io("a", List.of())
                        .operations())
                .isEmpty();
        assertThat(parse("yaml", "IO: a\nEngine: hdf5\n").io("a", List.of()).engine())
                .contains("HDF5");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            xml  | "2"             | "two"           | 10 | SubStreams is 'two'
            xml  | QueueLimit      | NumAggregators  | 15 | c.xml, line 10 sets SubStreams to '2'
            xml  | value="On"      | vaule="On"      | 12 | needs 'value'
            xml  | </engine>       | </engin>        | 16 | not valid XML
            xml  | "16MiB"         | 16MiB           | 13 | not valid XML
            xml  | operator="tight"| operator="tigt" | 21 | did you mean 'tight'?
            xml  | <io name="viz"> | <io>            | 29 | needs 'name'
            xml  | adios-config    | config          | 2  | must be 'adios-config'
            xml  | </adios-config> | </adios-config><io name="x"/> | 32 | not valid XML
            yaml | Streams: 2      | Streams: two    | 6  | SubStreams is 'two'
            yaml | Streams: 2      | Streams: [2, 3] | 6  | keep one of them
            yaml | Streams: 2      | Streams: {a: 1} | 6  | takes one value
            yaml | `    AsyncW`    | `\tAsyncW`      | 8  | not valid YAML
            yaml | - IO: viz       | - Name: viz     | 23 | needs 'IO'
            yaml | {Type: zstd}    | zstd            | 22 | needs 'Type'
            """)
    void namesTheLineOfAFault(String form, String from, String to, int line, String message) throws IOException {
        String text = sample(form).replace(from, to);
        assertThatThrownBy(() -> parse(form, text).io("sim", List.of()))
                .isInstanceOf(UsageException.class)
                .hasMessageStartingWith("c." + form + ", line " + line + ": ")
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"xml", "yaml"})
    void whatOnlyWritersNeedDoesNotStopAReader(String form) throws IOException {
        String text = sample(form);
        for (String changed : List.of(text.replace("blosc", "sz"), text.replace("QueueLimit", "BurstBufferPath"))) {
            IoConfig sim = parse(form, changed).io("sim", List.of());
            assertThat(sim.settings().asyncWrite()).isTrue();
            assertThatThrownBy(sim::operations)
                    .isInstanceOf(UnsupportedException.class)
                    .hasMessageStartingWith("c." + form + ", line ");
            sim.addOperation("température", "zstd", Map.of());
            sim.setParameter("burstbufferpath", "");
            assertThat(sim.operations()).hasSize(2);
        }
    }

    @ParameterizedTest
    @CsvSource({"xml,POSIX,awssdk,18", "xml,QueueLimit,S3Bucket,15", "yaml,File,WAN,13"})
    void refusesOtherStorageAtOpen(String form, String from, String to, int line) throws IOException {
        IoConfig sim = parse(form, sample(form).replace(from, to)).io("sim", List.of());
        assertThatThrownBy(sim::settings)
                .isInstanceOf(UnsupportedException.class)
                .hasMessageStartingWith("c." + form + ", line " + line);
    }

    @Test
    void refusesTwoOperationsOnAVariable() throws IOException {
        IoConfig sim =
                parse("xml", sample("xml").replace("\"p\"", "\"température\"")).io("sim", List.of());
        assertThatThrownBy(sim::operations).hasMessageContaining("already has an operation at c.xml, line 21");
    }

    @Test
    void warnsOfWhatItLeavesOut() throws IOException {
        String text = sample("xml").replace("transport", "transprot").replace("QueueLimit", "NumAgregators");
        assertThat(Warnings.of(() -> {
                    ConfigFile file = parse("xml", text);
                    file.io("sim", List.of());
                    file.io("Sim", List.of());
                }))
                .containsExactly(
                        "c.xml, line 17: ignoring 'transprot', which has no meaning here; did you mean 'transport'?",
                        "c.xml, line 15: ignoring the unknown parameter 'NumAgregators'; did you mean 'NumAggregators'?",
                        "c.xml has no IO 'Sim', which keeps its defaults; it has 'sim'");
    }

    @Test
    void readsNoEntityAndNoDtd(@TempDir Path dir) throws IOException {
        Path other = Files.writeString(dir.resolve("other.xml"), "<io name='a'><engine type='HDF5'/></io>");
        Path dtd = Files.writeString(dir.resolve("a.dtd"), "<!ENTITY e 'HDF5'>");
        for (String text : List.of(
                "<!DOCTYPE adios-config [<!ENTITY e SYSTEM '" + other + "'>]><adios-config>&e;</adios-config>",
                "<!DOCTYPE adios-config SYSTEM '" + dtd
                        + "'><adios-config><io name='a'><engine type='&e;'/></io></adios-config>")) {
            assertThatThrownBy(() -> parse("xml", text))
                    .isInstanceOf(UsageException.class)
                    .hasMessageContaining("Undeclared general entity");
        }
        // Were the DTD read, its default would name the engine, or its broken end would fail the parser.
        Files.writeString(dtd, "<!ATTLIST engine type CDATA 'HDF5'> <!broken");
        for (String doctype : List.of("SYSTEM '" + dtd + "'", "[<!ENTITY % p SYSTEM '" + dtd + "'> %p;]")) {
            String text =
                    "<!DOCTYPE adios-config " + doctype + "><adios-config><io name='a'><engine/></io></adios-config>";
            assertThatThrownBy(() -> parse("xml", text)).hasMessageContaining("needs 'type'");
        }
    }

    @Test
    void refusesWhatPassesALimit(@TempDir Path dir) throws IOException {
        assertThatThrownBy(() -> parse("xml", "<a>".repeat(5000))).hasMessageContaining("nested 32 deep");
        assertThatThrownBy(() -> parse("yaml", "[".repeat(5000))).hasMessageContaining("nested 32 deep");
        StringBuilder doubling = new StringBuilder("- &a0 [x, x]\n");
        for (int i = 1; i < 28; i++) {
            doubling.append("- &a%s [*a%s, *a%s]\n".formatted(i, i - 1, i - 1));
        }
        assertThatThrownBy(() -> parse("yaml", doubling.toString())).isInstanceOf(UsageException.class);
        Path large = Files.write(dir.resolve("large.xml"), new byte[ConfigFile.LARGEST + 1]);
        assertThatThrownBy(() -> ConfigFile.read(large)).hasMessageContaining("at most 2097152 bytes");
    }

    @Test
    void namesAFileThatItCannotUse(@TempDir Path dir) {
        assertThatThrownBy(() -> ConfigFile.read(dir.resolve("no.xml")))
                .isInstanceOf(NotFoundException.class)
                .hasMessageContaining("no.xml");
        assertThatThrownBy(() -> parse("json", "{}")).hasMessageContaining("ends in .xml, .yaml or .yml");
        assertThatThrownBy(() -> parse("xml", "")).hasMessageContaining("not valid XML");
    }
}
