package org.jadios.core.config;

import static java.util.Map.entry;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jadios.UnsupportedException;
import org.jadios.codec.Compression;
import org.jadios.codec.Compression.Codec;
import org.jadios.codec.Compression.Shuffle;
import org.jadios.parameter.ConfigEntry;
import org.jadios.parameter.Spelling;

/**
 * An operation as the user gave it, not yet checked.
 *
 * @param operator the variable's name as key, and the operator's as value
 * @param parameters of which later ones override earlier ones
 */
record Operation(ConfigEntry operator, List<ConfigEntry> parameters) {
    /** ADIOS2's default, and its least value. */
    private static final long THRESHOLD = 128;

    String variable() {
        return operator.key();
    }

    /** Returns what to write, which is nothing for the operator that copies, or fails if that cannot be written. */
    Optional<Compression> check(Consumer<String> warnings) {
        return switch (operator.normalizedValue()) {
            case "blosc", "zstd" -> Optional.of(blosc(warnings));
            case "null", "none" -> Optional.empty();
            default ->
                throw new UnsupportedException(
                        operator.message("cannot write %s with the operator %s: use blosc or zstd"
                                .formatted(Spelling.quote(variable()), Spelling.quote(operator.value()))));
        };
    }

    private Compression blosc(Consumer<String> warnings) {
        boolean zstd = operator.normalizedValue().equals("zstd");
        Optional<Codec> codec = zstd ? Optional.of(Codec.ZSTD) : Optional.empty();
        int level = 1;
        Shuffle shuffle = Shuffle.BYTE;
        int blockSize = 0;
        long threshold = THRESHOLD;
        int threads = 0;
        for (ConfigEntry given : parameters) {
            switch (Spelling.normalize(given.key())) {
                case "compressor" -> codec = zstd ? given.choice(List.of(entry("zstd", codec))) : compressor(given);
                case "clevel", "compression_level" -> level = given.integer(0, 9);
                case "doshuffle" -> shuffle = shuffle(given);
                case "blocksize" -> blockSize = (int) given.bytes(1 << 30);
                case "threshold" -> threshold = Math.max(THRESHOLD, given.bytes(Long.MAX_VALUE));
                case "nthreads" -> threads = given.integer(0, Parameter.MOST_THREADS);
                default ->
                    warnings.accept(given.message("ignoring the unknown blosc parameter " + Spelling.quote(given.key())
                            + Spelling.hint(
                                    given.key(),
                                    List.of(
                                            "compressor",
                                            "clevel",
                                            "doshuffle",
                                            "blocksize",
                                            "threshold",
                                            "nthreads"))));
            }
        }
        if (codec.isEmpty()) {
            warnings.accept(operator.message("writing " + Spelling.quote(variable())
                    + " with lz4 in place of blosclz, which jadios only reads; set 'compressor' to choose"));
        }
        return new Compression(codec.orElse(Codec.LZ4), level, shuffle, blockSize, threshold, threads);
    }

    private static Optional<Codec> compressor(ConfigEntry given) {
        return given.<Optional<Codec>>choice(List.of(
                entry("zstd", Optional.of(Codec.ZSTD)),
                entry("lz4", Optional.of(Codec.LZ4)),
                entry("lz4hc", Optional.of(Codec.LZ4HC)),
                entry("zlib", Optional.of(Codec.ZLIB)),
                entry("blosclz", Optional.empty())));
    }

    private static Shuffle shuffle(ConfigEntry given) {
        return switch (given.normalizedValue()) {
            case "blosc_noshuffle", "noshuffle", "0" -> Shuffle.NONE;
            case "blosc_shuffle", "shuffle", "1" -> Shuffle.BYTE;
            case "blosc_bitshuffle", "bitshuffle", "2" -> Shuffle.BIT;
            default -> throw given.invalid("one of BLOSC_SHUFFLE, BLOSC_BITSHUFFLE, BLOSC_NOSHUFFLE");
        };
    }
}
