package org.jadios.cli.jadios.convert;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.DamagedException;
import org.jadios.NotFoundException;
import org.jadios.UsageException;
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
        ZLIB
    }

    @Option(names = "--engine", paramLabel = "FORMAT", description = "BP5 or HDF5, whatever the output's name.")
    private @Nullable Engine engine;

    @Option(
            names = {"-z", "--compress"},
            paramLabel = "CODEC",
            description = "Compress the arrays with zstd, lz4, lz4hc or zlib. HDF5 always gets zlib."
                    + " Default: store them plain, even if the input is compressed.")
    private @Nullable Codec codec;

    @Option(names = "--level", paramLabel = "0-9", description = "How hard to compress.")
    private @Nullable Integer level;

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

    int subfiles() {
        return subfiles == null ? 1 : subfiles;
    }

    /** Checks the options and the output path, so that a mistake is reported before the copy instead of after it. */
    void check(Path output, int ranks) {
        if (level != null && codec == null) {
            throw new UsageException("--level needs --compress");
        }
        if (subfiles() < 1 || subfiles() > ranks) {
            throw new UsageException(
                    "Cannot write " + subfiles + " subfiles: there can be from 1 to one for each rank, here " + ranks);
        }
        AdiosException unopenable = null;
        try {
            Adios.open(output).close();
        } catch (NotFoundException e) {
            return;
        } catch (DamagedException e) {
            // A damaged dataset is still a dataset. The writer decides whether it can be replaced.
        } catch (AdiosException e) {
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
        if (codec != null) {
            Map<String, String> settings = new HashMap<>();
            settings.put("compressor", codec.name().toLowerCase(Locale.ROOT));
            if (level != null) {
                settings.put("clevel", level.toString());
            }
            instructions.arrays().forEach(name -> io.addOperation(name, "blosc", settings));
        }
        return io;
    }
}
