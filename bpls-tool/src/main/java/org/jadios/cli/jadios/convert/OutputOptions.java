package org.jadios.cli.jadios.convert;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.DamagedException;
import org.jadios.NotFoundException;
import org.jadios.ReadEngine;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.WriteEngine;
import org.jadios.cli.data.InputProtection;
import org.jadios.cli.data.NamePatterns;
import org.jadios.cli.data.SeriesNames;
import org.jadios.cli.data.StreamNames;
import org.jadios.cli.openpmd.OpenPmdCopy;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options of {@code jadios convert} for its output: format, compression, subfiles and {@code --force}.
 */
final class OutputOptions {
    enum Engine {
        BP5,
        HDF5
    }

    enum Codec {
        ZSTD,
        LZ4,
        LZ4HC,
        ZLIB,
        ZFP
    }

    enum Filter {
        DEFLATE,
        ZSTD,
        BLOSC
    }

    @Option(names = "--engine", paramLabel = "FORMAT", description = "BP5 or HDF5, whatever the output's name.")
    private @Nullable Engine engine;

    @Option(
            names = {"-z", "--compress"},
            paramLabel = "CODEC",
            description =
                    "Compress the arrays with zstd, lz4, lz4hc or zlib, or those of float and double with the lossy zfp."
                            + " Default: store them plain, even if the input is compressed.")
    private @Nullable Codec codec;

    @Option(names = "--level", paramLabel = "0-9", description = "How hard to compress.")
    private @Nullable Integer level;

    @Option(
            names = "--filter",
            paramLabel = "FILTER",
            description =
                    "What a lossless codec becomes in HDF5: deflate, which every reader has (the default), zstd or blosc.")
    private @Nullable Filter filter;

    @Option(names = "--accuracy", paramLabel = "ERROR", description = "For zfp: the largest error of any element.")
    private @Nullable String accuracy;

    @Option(names = "--precision", paramLabel = "1-64", description = "For zfp: the bit planes to keep.")
    private @Nullable String precision;

    @Option(names = "--rate", paramLabel = "BITS", description = "For zfp: the bits to store for each element.")
    private @Nullable String rate;

    @Option(
            names = "--exact",
            paramLabel = "NAME",
            description = "For zfp: store this array, or those of a pattern, plain. For coordinates, say. Repeatable.")
    private List<String> exact = new ArrayList<>();

    @Option(names = "--subfiles", paramLabel = "N", description = "The number of data files of a BP5 output.")
    private @Nullable Integer subfiles;

    @Option(
            names = {"-W", "--write-param"},
            paramLabel = "KEY=VALUE",
            description = "An engine parameter for writing, such as Checksums=Off. Repeatable.")
    private Map<String, String> parameters = new LinkedHashMap<>();

    @Option(
            names = {"-f", "--force"},
            description = "Replace a dataset at OUTPUT, once the copy is complete.")
    private boolean force;

    boolean compresses() {
        return codec != null;
    }

    boolean isLossy() {
        return codec == Codec.ZFP;
    }

    /** Describes the output for a copy of openPMD, or returns null if it is in a layout that openPMD-api cannot read. */
    OpenPmdCopy.@Nullable Target forOpenPmd(Path output) {
        String name = String.valueOf(output.getFileName());
        String lower = name.toLowerCase(Locale.ROOT);
        boolean hdf5 = engine == null ? lower.matches(".*\\.(h5|hdf5|hdf|vtkhdf|nc4?)") : engine == Engine.HDF5;
        String layout = parameters.keySet().stream()
                .filter("Layout"::equalsIgnoreCase)
                .map(parameters::get)
                .findAny()
                .orElse(lower.matches(".*\\.nc4?") ? "NetCDF" : "Plain");
        return hdf5 && !layout.equalsIgnoreCase("Plain")
                ? null
                : new OpenPmdCopy.Target(name, hdf5, SeriesNames.isPattern(output));
    }

    /** Opens an output that shows each step as it is written. A series loses all its old files with the first. */
    static WriteEngine openStepwise(AdiosIO io, Path output) {
        return SeriesNames.isPattern(output) && !StreamNames.isStream(output)
                ? io.openAppender(output, 0)
                : io.openWriter(StreamNames.select(io, output));
    }

    int subfiles() {
        return subfiles == null ? 1 : subfiles;
    }

    /** Checks the options and the output path, so that a mistake is reported before the copy instead of after it. */
    void check(Path output, int ranks) {
        if ((level != null || filter != null) && (codec == null || codec == Codec.ZFP)) {
            throw new UsageException("--level and --filter need --compress with a lossless codec");
        }
        if (codec != Codec.ZFP && !(zfpMode().isEmpty() && exact.isEmpty())) {
            throw new UsageException("--accuracy, --precision, --rate and --exact need --compress zfp");
        }
        if (codec == Codec.ZFP && zfpMode().size() != 1) {
            throw new UsageException("--compress zfp needs one of --accuracy, --precision and --rate");
        }
        if (subfiles() < 1 || subfiles() > ranks) {
            throw new UsageException(
                    "Cannot write " + subfiles + " subfiles: there can be from 1 to one for each rank, here " + ranks);
        }
        if (StreamNames.isStream(output)) {
            return;
        }
        AdiosException unopenable = null;
        try (ReadEngine old = Adios.open(output)) {
            // The hidden files of an earlier writer make a series exist even without a file.
            if (SeriesNames.isPattern(output)
                    && old.stepCount() == 0
                    && old.info().notices().isEmpty()) {
                return;
            }
        } catch (NotFoundException e) {
            return;
        } catch (DamagedException e) {
            // A damaged dataset is still a dataset. The writer decides whether it can be replaced.
        } catch (AdiosException e) {
            if (!InputProtection.isLocal(output) && !(e instanceof UnsupportedException)) {
                throw e;
            }
            unopenable = e;
        }
        if (!force) {
            throw new UsageException(output + " exists: --force replaces it");
        }
        if (unopenable != null) {
            throw new UsageException("--force replaces only a dataset: " + unopenable.getMessage(), unopenable);
        }
    }

    AdiosIO io(Communicator comm, CopyInstructions instructions) {
        AdiosIO io = Adios.create(comm).declareIO("output");
        if (engine != null) {
            io.setEngine(engine.name());
        }
        if (subfiles != null) {
            io.setParameter("NumAggregators", subfiles.toString());
            io.setParameter("NumSubFiles", subfiles.toString());
        }
        if (instructions.plain()) {
            // The datasets stay at the paths where other programs look for them, unless -W names another layout.
            io.setParameter("Layout", "Plain");
        }
        parameters.forEach(io::setParameter);
        if (isLossy()) {
            instructions
                    .outputNamesOfOnly(lossyArrays(instructions))
                    .forEach(name -> io.addOperation(name, "zfp", zfpMode()));
        } else if (codec != null) {
            Map<String, String> settings = new HashMap<>();
            settings.put("compressor", codec.name().toLowerCase(Locale.ROOT));
            if (level != null) {
                settings.put("clevel", level.toString());
            }
            if (filter != null) {
                settings.put("hdf5filter", filter.name());
            }
            instructions.outputNames(instructions.arrays()).forEach(name -> io.addOperation(name, "blosc", settings));
        }
        return io;
    }

    /** Returns the arrays that get zfp, if it was asked for. */
    Set<String> lossyArrays(CopyInstructions instructions) {
        Set<String> lossy = new TreeSet<>(instructions.floatArrays());
        for (String pattern : exact) {
            NamePatterns names = NamePatterns.ofShellPatterns(List.of(pattern));
            Predicate<String> matches = name -> name.equals(pattern) || names.match(name);
            if (instructions.arrays().stream().noneMatch(matches)) {
                throw new UsageException("--exact " + pattern + " matches no array that is copied");
            }
            lossy.removeIf(matches);
        }
        return lossy;
    }

    private Map<String, String> zfpMode() {
        Map<String, String> mode = new HashMap<>();
        if (accuracy != null) {
            mode.put("accuracy", accuracy);
        }
        if (precision != null) {
            mode.put("precision", precision);
        }
        if (rate != null) {
            mode.put("rate", rate);
        }
        return mode;
    }
}
