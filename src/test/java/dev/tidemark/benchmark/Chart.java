package dev.tidemark.benchmark;

import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import org.apache.commons.text.StringEscapeUtils;

/** The timed goals as an SVG: a bar from each baseline's speed to Tidemark's, on a logarithmic axis, and its goal. */
final class Chart {
    private static final int WIDTH = 940;
    private static final int LEFT = 460;
    private static final int RIGHT = 770;
    private static final int TOP = 76;
    private static final int ROW = 36;

    private final List<Result> results;
    private final StringBuilder svg = new StringBuilder();
    private final int lowest;
    private final int highest;

    private Chart(List<Result> results) {
        this.results = results;
        var powers = results.stream()
                .flatMapToDouble(result ->
                        DoubleStream.of(result.advantage(), result.goal().advantage()))
                .map(Chart::log2)
                .summaryStatistics();
        lowest = (int) Math.floor(Math.min(-1, powers.getMin()));
        highest = (int) Math.ceil(Math.max(1, powers.getMax()));
    }

    static String of(List<Result> results) {
        return new Chart(results.stream()
                        .filter(result -> result.hasGoal() && result.unit() == Result.Unit.SECONDS)
                        .toList())
                .draw();
    }

    private String draw() {
        int bottom = TOP + ROW * results.size();
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='12' role='img'>",
                WIDTH, bottom + 16);
        add("<title>Tidemark's speed as a multiple of each baseline's</title>");
        add("<rect width='100%%' height='100%%' fill='#fff'/>");
        add(
                "<text x='16' y='26' font-size='16' font-weight='bold'>Tidemark's speed as a multiple of each baseline's</text>");
        add("<text x='16' y='45' fill='#57606a'>Further right is faster. The black mark is the goal.</text>");
        for (int power = lowest; power <= highest; power++) {
            double x = x(Math.pow(2, power));
            add("<path d='M%.1f %dV%d' stroke='%s'/>", x, TOP - 4, bottom, power == 0 ? "#57606a" : "#e1e4e8");
            add(
                    "<text x='%.1f' y='%d' text-anchor='middle' fill='#57606a' font-size='11'>%s</text>",
                    x, TOP - 10, power < 0 ? "1/" + (1 << -power) : (1 << power) + "x");
        }
        for (int i = 0; i < results.size(); i++) {
            bar(results.get(i), TOP + ROW * i);
        }
        add("</svg>");
        return svg.toString();
    }

    private void bar(Result result, int y) {
        String colour = result.met() ? "#1f6fb2" : "#c2571a";
        double from = Math.min(x(1), x(result.advantage()));
        double width = Math.abs(x(result.advantage()) - x(1));
        add("<text x='16' y='%d'>%s</text>", y + 14, StringEscapeUtils.escapeXml10(result.what()));
        add(
                "<text x='16' y='%d' fill='#57606a' font-size='11'>beside %s</text>",
                y + 28, StringEscapeUtils.escapeXml10(result.baselineLabel()));
        add("<rect x='%.1f' y='%d' width='%.1f' height='14' fill='%s'/>", from, y + 10, width, colour);
        add(
                "<path d='M%.1f %dv22' stroke='#000' stroke-width='2'/>",
                x(result.goal().advantage()), y + 6);
        add(
                "<text x='%d' y='%d' fill='%s'>%s%s</text>",
                RIGHT + 14, y + 21, colour, result.ratio(), result.met() ? "" : ", missed");
    }

    private double x(double advantage) {
        return LEFT + (RIGHT - LEFT) * (log2(advantage) - lowest) / (highest - lowest);
    }

    private static double log2(double value) {
        return Math.log(value) / Math.log(2);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is not a dependency.
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
