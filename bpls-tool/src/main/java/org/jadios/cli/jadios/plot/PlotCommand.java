package org.jadios.cli.jadios.plot;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jadios.ReadEngine;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.cli.jadios.common.DisplayText;
import org.jadios.cli.jadios.common.InputOptions;
import org.jadios.cli.jadios.common.JadiosExitCode;
import org.jadios.cli.jadios.common.ProgressBar;
import org.jadios.cli.jadios.common.RegionOptions;
import org.jadios.cli.jadios.common.StepOptions;
import org.jadios.cli.jadios.common.TemporaryOutput;
import org.jadios.cli.jadios.common.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code jadios plot}: draws a selection of one variable as a line or a heatmap, in the terminal or as a PNG. */
@Command(
        name = "plot",
        header = "Draw a line or a 2-D slice, in the terminal or as a PNG.",
        description = "A selection with one long dimension is a line, and one with two is a picture. Several steps"
                + " count as a dimension. Without --steps it takes the last step of an array, and all steps of a"
                + " global value. Without --start and --count it takes the middle slice of a 3-D array.",
        footer = {
            "  jadios plot sim.bp T",
            "  jadios plot sim.bp T --step 20 -o T.png",
            "  jadios plot sim.bp residual --log",
            "  jadios plot sim.bp T --steps : -s 100,50 -c 1,1",
            "  jadios plot cube.bp rho -s 0,0,32 -c -1,-1,1 --min 0 --max 2 -o rho.png"
        })
public final class PlotCommand implements Callable<Integer> {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,4})x(\\d{1,4})");
    private static final int LARGEST_SIDE = 4000;

    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "DATASET", description = "A BP5, BP4, BP3 or HDF5 dataset.")
    private Path dataset = Path.of("");

    @Parameters(index = "1", paramLabel = "VARIABLE", description = "The variable's full name.")
    private String name = "";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "A .png file to write or replace. Default: draw in the terminal.")
    private @Nullable Path output;

    @Mixin
    private StepOptions steps = new StepOptions();

    @Mixin
    private RegionOptions region = new RegionOptions();

    @Option(names = "--min", paramLabel = "VALUE", description = "The low end of the values' scale.")
    private double min = Double.NaN;

    @Option(names = "--max", paramLabel = "VALUE", description = "The high end of the values' scale.")
    private double max = Double.NaN;

    @Option(names = "--log", description = "Use a logarithmic scale, which leaves out values up to 0.")
    private boolean log;

    @Option(
            names = "--size",
            paramLabel = "WxH",
            description = "Pixels of a PNG (default 960x640), or characters (default: the terminal's).")
    private @Nullable String size;

    @Mixin
    private InputOptions source = new InputOptions();

    private record Size(int width, int height) {}

    /** Creates the command. */
    public PlotCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        ScaleLimits limits = new ScaleLimits(min, max, log);
        try (ReadEngine in = source.open(dataset)) {
            PlotData data = PlotData.of(region.parts(in, name, steps), region);
            if (output == null) {
                show(data, limits);
            } else {
                save(data, limits, output);
            }
        }
        return JadiosExitCode.OK;
    }

    private void show(PlotData data, ScaleLimits limits) {
        boolean onTerminal = terminal.outIsTerminal();
        Terminal.Size screen = onTerminal ? terminal.size() : new Terminal.Size(80, 24);
        Size least = new Size(40, 10);
        Size room = size(
                new Size(Math.max(least.width, screen.columns() - 1), Math.max(least.height, screen.rows() - 2)),
                least);
        boolean colour = onTerminal && System.getenv("NO_COLOR") == null && !"dumb".equals(System.getenv("TERM"));
        TextRenderer plot = new TextRenderer(
                room.width, room.height, colour ? TextRenderer.ColourMode.COLOUR : TextRenderer.ColourMode.PLAIN);
        draw(data, limits, plot);
        plot.lines().forEach(terminal::println);
    }

    private void save(PlotData data, ScaleLimits limits, Path file) throws IOException {
        if (!file.toString().toLowerCase(Locale.ROOT).endsWith(".png")) {
            throw new UsageException("Cannot write " + file + ": its name must end in .png");
        }
        Size pixels = size(new Size(960, 640), new Size(400, 240));
        try (TemporaryOutput temporary = TemporaryOutput.of(file, dataset)) {
            PngRenderer plot = canvas(pixels);
            draw(data, limits, plot);
            plot.write(temporary.path());
            temporary.publish();
        }
        terminal.println("Wrote " + file + ": " + DisplayText.printable(data.title()));
    }

    /** A minimal Java may lack java.desktop, FreeType or fonts, and throws something different for each. */
    private static PngRenderer canvas(Size pixels) {
        try {
            return new PngRenderer(pixels.width, pixels.height);
        } catch (LinkageError | InternalError | RuntimeException e) {
            throw new UnsupportedException(
                    "Cannot draw a PNG: this Java cannot render text. It needs the java.desktop module, fontconfig"
                            + " and a font. Without --output the plot goes to the terminal",
                    e);
        }
    }

    private void draw(PlotData data, ScaleLimits limits, PlotRenderer plot) {
        try (ProgressBar progress = new ProgressBar(terminal, "plot")) {
            if (data.isLine()) {
                plot.draw(LineSeries.of(data, limits, plot.columns(), progress));
            } else {
                plot.draw(Heatmap.of(data, limits, plot.area(data), progress));
            }
        }
    }

    private Size size(Size usual, Size least) {
        if (size == null) {
            return usual;
        }
        Matcher match = SIZE.matcher(size);
        if (match.matches()) {
            Size given = new Size(Integer.parseInt(match.group(1)), Integer.parseInt(match.group(2)));
            boolean small = given.width < least.width || given.height < least.height;
            if (!small && Math.max(given.width, given.height) <= LARGEST_SIDE) {
                return given;
            }
        }
        throw new UsageException("--size must be from " + least.width + "x" + least.height + " to " + LARGEST_SIDE + "x"
                + LARGEST_SIDE + ", not " + size);
    }
}
