package org.jadios.cli.jadios.plot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.cli.testing.Cli.error;
import static org.jadios.cli.testing.Cli.ok;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.jadios.DataType;
import org.jadios.cli.testing.Cli;
import org.jadios.cli.testing.Samples;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code jadios plot}. */
class PlotTest {
    private static final int LOWEST = 0x440154;
    private static final int HIGHEST = 0xfde725;
    private static final int MISSING = 0xd0d0d0;
    private static final int LINE = 0x1f5fa8;

    private static Path kinds;

    @TempDir
    Path dir;

    @BeforeAll
    static void writeSample(@TempDir Path shared) {
        System.setProperty("java.awt.headless", "true");
        kinds = Samples.kinds(shared.resolve("kinds.bp"));
    }

    private Path array(double[] values, long... shape) {
        return Samples.array(dir.resolve("x.bp"), DataType.FLOAT64, values, shape);
    }

    private static void requireFonts() {
        try {
            new BufferedImage(9, 9, BufferedImage.TYPE_INT_RGB).createGraphics().drawString("0", 0, 8);
        } catch (LinkageError | InternalError | RuntimeException e) {
            // In CI a missing font is a failure.
            assumeTrue(
                    "true".equals(System.getenv("CI")),
                    "This Java cannot draw text: install fontconfig and a font (" + e + ")");
            throw e;
        }
    }

    private BufferedImage png(Path dataset) throws IOException {
        requireFonts();
        ok("plot", dataset, "x", "-o", dir.resolve("x.png"));
        return ImageIO.read(dir.resolve("x.png").toFile());
    }

    /** Returns the box around the 2 by 2 patches of a colour, which leaves out text and the colour bar's rows. */
    private static Rectangle extent(BufferedImage image, int colour) {
        Rectangle box = new Rectangle(0, 0, -1, -1);
        for (int y = 1; y < image.getHeight(); y++) {
            for (int x = 1; x < image.getWidth(); x++) {
                int[] patch = image.getRGB(x - 1, y - 1, 2, 2, null, 0, 2);
                if ((patch[0] & 0xffffff) == colour
                        && patch[1] == patch[0]
                        && patch[2] == patch[0]
                        && patch[3] == patch[0]) {
                    box.add(x, y);
                }
            }
        }
        return box;
    }

    @Test
    void aPictureHasItsFirstRowAtTheBottomAndGreyForNaN() throws IOException {
        int side = 1400;
        double[] quadrants = {0, Double.NaN, 0.5, 1};
        BufferedImage image = png(array(
                Samples.doubles(side * side, i -> quadrants[2 * (i / side / 700) + i % side / 700]), side, side));
        Rectangle low = extent(image, LOWEST);
        Rectangle missing = extent(image, MISSING);
        Rectangle middle = extent(image, 0x21918c);
        assertThat(List.of(image.getWidth(), image.getHeight())).containsExactly(960, 640);
        assertThat(missing.height).isGreaterThan(200).isBetween(missing.width - 2, missing.width + 2);
        assertThat(low.y).isEqualTo(missing.y).isGreaterThan(middle.y + 200);
        assertThat(extent(image, HIGHEST).x).isEqualTo(missing.x).isGreaterThan(low.x + 200);
    }

    @Test
    void aLineRisesWithItsValues() throws IOException {
        BufferedImage image = png(array(new double[] {0, 1}));
        assertThat(extent(image.getSubimage(0, 0, 200, 640), LINE).y).isGreaterThan(450);
        assertThat(extent(image.getSubimage(800, 0, 160, 640), LINE).getMaxY()).isBetween(50.0, 200.0);
    }

    @Test
    void drawsAPictureInCharacters() {
        assertThat(ok("plot", kinds, "T", "--size", "40x12")).isEqualTo("""
                T[0:6, 0:4] at step 2
                min 200, max 223
                dimension 0  T [K]
                  │%%@@@@@@  @@ 220
                4 ┤####%%%%  ##
                  │++******  **
                2 ┤======++  == 210
                  │::::----  --
                0 ┤......::  .. 200
                  └─┬───┬──
                    0   2
                  dimension 1
                """);
    }

    @Test
    void oneSpikeInAMillionStaysVisible() {
        Path spike = array(Samples.doubles(1_000_000, i -> i == 750_001 ? 8 : 0));
        assertThat(ok("plot", spike, "x", "--size", "40x11")).isEqualTo("""
                x[0:1000000] at step 0
                min 0, max 8
                x
                  │                           ⢸
                5 ┤                           ⢸
                  │                           ⢸
                  │                           ⢸
                0 ┤⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣸⣀⣀⣀⣀⣀⣀⣀⣀⣀
                  └┬─────────────────┬──────────────────
                   0              500000
                                   index
                """);
    }

    @Test
    void choosesWhatToDraw() {
        assertThat(ok("plot", kinds, "time"))
                .startsWith("time over 3 steps\nmin 0, max 0.5\n")
                .endsWith("step\n");
        assertThat(ok("plot", kinds, "T", "-t", ":", "-s", "1,2", "-c", "1,1"))
                .startsWith("T[1, 2] over 3 steps\nmin 6, max 206\nT [K]\n");
        assertThat(ok("plot", kinds, "z")).contains("min 1, max 2.23607\n|z|\n");
        assertThat(ok("plot", kinds, "load")).endsWith("rank\n");
        assertThat(ok("plot", kinds, "cells", "-b", 3)).startsWith("cells[0:3, 0:2] of block 3 at step 2\n");
        assertThat(ok("plot", kinds, "time", "--log")).contains("min 0.25, max 0.5; 1 NaN, infinite or not positive");
        assertThat(ok("plot", array(Samples.doubles(60, i -> i), 5, 4, 3), "x"))
                .startsWith("x[2, 0:4, 0:3] at step 0\nmin 24, max 35\n");
    }

    @Test
    void drawsAnyRangeOfNumbers() {
        requireFonts();
        double max = Double.MAX_VALUE;
        for (double[] pair : new double[][] {
            {0, 0}, {-7, -7}, {max, max}, {-max, max}, {Double.MIN_VALUE, 0}, {1, Math.nextUp(1.0)}, {1e-300, 1e300}
        }) {
            double[] values = {pair[0], pair[1], Double.NaN, Double.POSITIVE_INFINITY};
            for (long[] shape : new long[][] {{4}, {2, 2}}) {
                Path dataset = array(values, shape);
                ok("plot", dataset, "x", "-o", dir.resolve("x.png"), "--size", "400x240");
                String text = pair[0] > 0 ? ok("plot", dataset, "x", "--log") : ok("plot", dataset, "x");
                assertThat(text).contains("NaN", "┤").containsPattern("[⠁-⣿]|[.=+@]{4}");
            }
        }
    }

    @Test
    void saysWhatItCannotDraw() throws IOException {
        assertThat(error("plot", kinds, "phase")).contains("not a number");
        assertThat(error("plot", kinds, "cells")).contains("--block");
        assertThat(error("plot", kinds, "T", "-t", ":")).contains("3 dimensions");
        assertThat(error("plot", kinds, "grows", "-t", ":")).contains("changes at step 1");
        assertThat(error("plot", kinds, "T", "-c", "0,1")).contains("empty");
        assertThat(error("plot", kinds, "T", "--min", 2, "--max", 1)).contains("--min");
        assertThat(error("plot", kinds, "T", "--size", "3x3")).contains("40x10");
        assertThat(error("plot", kinds, "T", "-o", dir.resolve("T.jpg"))).contains(".png");
        requireFonts();
        assertThat(error("plot", kinds, "holes", "-s", 1, "-c", 1, "-o", dir.resolve("a.png")))
                .contains("all selected values are NaN");
        assertThat(Cli.names(dir)).isEmpty();
    }
}
