import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Counts first words in three ways. Usage: FirstWords textbook|stock|tuned INPUT OUTPUT */
public class FirstWords extends Configured implements Tool {
  /** One pair for each line. All three peers find the word in bytes, with no String in between. */
  public static class Words extends Mapper<LongWritable, Text, Text, LongWritable> {
    private final Text word = new Text();
    private final LongWritable one = new LongWritable(1);

    @Override
    protected void map(LongWritable offset, Text line, Context out) throws IOException, InterruptedException {
      byte[] bytes = line.getBytes();
      int start = 0;
      while (start < line.getLength() && isBlank(bytes[start])) start++;
      int end = start;
      while (end < line.getLength() && !isBlank(bytes[end])) end++;
      if (end > start) {
        word.set(bytes, start, end - start);
        count(word, out);
      }
    }

    void count(Text word, Context out) throws IOException, InterruptedException {
      out.write(word, one);
    }

    private static boolean isBlank(byte b) {
      return b == ' ' || b == '\t';
    }
  }

  /** The textbook's first mapper, which knows the classic example's hot key. */
  public static class Salt extends Words {
    private static final Text HOT = new Text("5");
    private final Text[] salted = new Text[10];
    private final Random random = new Random();

    @Override
    protected void setup(Context out) {
      for (int salt = 0; salt < salted.length; salt++) salted[salt] = new Text(HOT + "_" + salt);
    }

    @Override
    void count(Text word, Context out) throws IOException, InterruptedException {
      super.count(word.equals(HOT) ? salted[random.nextInt(salted.length)] : word, out);
    }
  }

  /** The textbook's second mapper. */
  public static class Desalt extends Mapper<LongWritable, Text, Text, LongWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context out) throws IOException, InterruptedException {
      String[] pair = line.toString().split("\t");
      out.write(new Text(pair[0].split("_")[0]), new LongWritable(Long.parseLong(pair[1])));
    }
  }

  /** Adds up in the mapper, as far as a default container's heap allows. */
  public static class Table extends Words {
    private static final int MAX_KEYS = 2_000_000;
    private final Map<Text, long[]> counts = new HashMap<>();

    @Override
    void count(Text word, Context out) throws IOException, InterruptedException {
      long[] count = counts.get(word);
      if (count == null) {
        if (counts.size() == MAX_KEYS) cleanup(out);
        counts.put(new Text(word), count = new long[1]);
      }
      count[0]++;
    }

    @Override
    protected void cleanup(Context out) throws IOException, InterruptedException {
      LongWritable total = new LongWritable();
      for (Map.Entry<Text, long[]> entry : counts.entrySet()) {
        total.set(entry.getValue()[0]);
        out.write(entry.getKey(), total);
      }
      counts.clear();
    }
  }

  private Job job(Class<? extends Mapper<?, ?, ?, ?>> mapper, Path input, Path output, int reducers) throws IOException {
    Job job = Job.getInstance(getConf(), "first words: " + mapper.getSimpleName());
    job.setJarByClass(FirstWords.class);
    job.setMapperClass(mapper);
    job.setReducerClass(LongSumReducer.class);
    job.setNumReduceTasks(reducers);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
    FileInputFormat.addInputPath(job, input);
    FileOutputFormat.setOutputPath(job, output);
    return job;
  }

  private boolean textbook(Path input, Path output) throws Exception {
    Path salted = output.suffix(".salted");
    return job(Salt.class, input, salted, 10).waitForCompletion(true)
        && job(Desalt.class, salted, output, 1).waitForCompletion(true);
  }

  private boolean stock(Path input, Path output) throws Exception {
    Job job = job(Words.class, input, output, 1);
    job.setCombinerClass(LongSumReducer.class);
    return job.waitForCompletion(true);
  }

  /** One split for each task that the cluster can run at once: -D slots=N. */
  private boolean tuned(Path input, Path output) throws Exception {
    Job job = job(Table.class, input, output, 1);
    long split = input.getFileSystem(getConf()).getContentSummary(input).getLength() / getConf().getInt("slots", 2) + 1;
    FileInputFormat.setMinInputSplitSize(job, split);
    FileInputFormat.setMaxInputSplitSize(job, split);
    return job.waitForCompletion(true);
  }

  @Override
  public int run(String[] args) throws Exception {
    Path input = new Path(args[1]);
    Path output = new Path(args[2]);
    switch (args[0]) {
      case "textbook": return textbook(input, output) ? 0 : 1;
      case "stock": return stock(input, output) ? 0 : 1;
      case "tuned": return tuned(input, output) ? 0 : 1;
      default: throw new IllegalArgumentException("no such peer: " + args[0]);
    }
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new FirstWords(), args));
  }
}
