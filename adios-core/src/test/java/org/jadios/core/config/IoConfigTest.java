package org.jadios.core.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.codec.blosc.BloscEncoder;
import org.jadios.codec.blosc.BloscEncoder.Compressor;
import org.jadios.codec.blosc.BloscEncoder.Filter;
import org.jadios.codec.blosc.BloscEncoder.Shuffle;
import org.jadios.codec.registry.Codecs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IoConfigTest {
    private final IoConfig config = new IoConfig("sim", 0, List.of());

    @ParameterizedTest
    @CsvSource({"bp5,BP5", "Hdf5,HDF5", "BP4,BP4", "FileStream,BP5", "File,", "BPFILE,"})
    void namesTheEngine(String typed, String engine) {
        config.setEngine(typed);
        assertThat(config.engine()).isEqualTo(Optional.ofNullable(engine));
    }

    @Test
    void anUnsupportedEngineFailsOnlyWhenAskedFor() {
        config.setEngine("DataMan");
        assertThatThrownBy(config::engine)
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("IO 'sim': the engine 'DataMan' is not supported");
    }

    @Test
    void readsEveryBloscParameter() {
        config.addOperation(
                "T",
                "Blosc",
                Map.of(
                        "Compressor", "ZLIB",
                        "compression_level", "9",
                        "doshuffle", "BLOSC_BITSHUFFLE",
                        "blocksize", "64KB",
                        "threshold", "1000",
                        "nthreads", "3"));
        config.addOperation("p", "zstd", Map.of("threshold", "0"));
        assertThat(config.operations())
                .isEqualTo(Map.of(
                        "T", new BloscEncoder(Compressor.ZLIB, 9, Shuffle.BIT, 65536, 1000, 3, Filter.DEFLATE),
                        "p", new BloscEncoder(Compressor.ZSTD, 1, Shuffle.BYTE, 0, 128, 0, Filter.DEFLATE)));
        config.addOperation("T", "none", Map.of());
        assertThat(config.operations()).containsOnlyKeys("p");
    }

    @ParameterizedTest
    @CsvSource({"zstd,0", "lz4,1", "lz4hc,2", "zlib,1"})
    void anEncodersDescriptionGivesAnEqualEncoder(String compressor, String shuffle) {
        config.addOperation(
                "T",
                "blosc",
                Map.of(
                        "compressor",
                        compressor,
                        "doshuffle",
                        shuffle,
                        "clevel",
                        "4",
                        "blocksize",
                        "2KB",
                        "threshold",
                        "1e30",
                        "nthreads",
                        "5"));
        assertThat(config.operations().values())
                .singleElement()
                .satisfies(encoder ->
                        assertThat(Codecs.encoder(encoder.describe())).isEqualTo(encoder));
    }

    @Test
    void writesLz4ForBlosclzAndSaysSo() {
        assertThat(Warnings.of(() -> {
                    config.addOperation("a", "blosc", Map.of());
                    config.addOperation("b", "blosc", Map.of("compressor", "blosclz"));
                }))
                .hasSize(2)
                .allMatch(line -> line.contains("with lz4 in place of blosclz"));
        assertThat(config.operations().values())
                .extracting(encoder -> ((BloscEncoder) encoder).compressor())
                .containsExactly(Compressor.LZ4, Compressor.LZ4);
    }

    @Test
    void refusesWhatCannotBeWritten() {
        assertThatThrownBy(() -> config.addOperation("T", "sz", Map.of("rate", "8")))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("'T' with the operator 'sz'");
        assertThatThrownBy(() -> config.addOperation("T", "blosc", Map.of("compressor", "snappy")))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("operation on 'T': compressor is 'snappy'");
        assertThatThrownBy(() -> config.addOperation("T", "zstd", Map.of("compressor", "lz4")))
                .isInstanceOf(UsageException.class);
        assertThatThrownBy(() -> config.addOperation("T", "zstd", Map.of("clevel", "19")))
                .hasMessageContaining("from 0 to 9");
        assertThat(config.operations()).isEmpty();
    }

    @Test
    void onlyRankZeroWarns() {
        Map<String, String> slip = Map.of("level", "3");
        assertThat(Warnings.of(() -> config.addOperation("T", "zstd", slip)))
                .singleElement()
                .asString()
                .contains("did you mean 'clevel'?");
        assertThat(Warnings.of(() -> new IoConfig("sim", 1, List.of()).addOperation("T", "zstd", slip)))
                .isEmpty();
    }
}
