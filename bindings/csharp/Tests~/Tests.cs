// Drives the wrapper against the real library. It prints one value, which its caller compares with the command's.

using System;
using System.Globalization;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Reflexa;

static class Tests
{
    const string Lag = @"
        params.tau = { value = 1, min = 0, unit = 'µs' }
        inputs.u = 1
        inputs.f = { hears = 'pitch' }
        blocks.sum = { type = 'integrator', in = 'u * tau' }
        outputs.y = 'sum'";

    static void Expect(bool holds, string what)
    {
        if (!holds)
        {
            throw new Exception(what);
        }
    }

    static void Fails<T>(Action call, string words) where T : Exception
    {
        try
        {
            call();
        }
        catch (T error)
        {
            Expect(error.Message.Contains(words), error.Message);
            return;
        }
        throw new Exception($"nothing was said of {words}");
    }

    static void StepsAndReads()
    {
        using (var run = new Setup("lag.toml", Lag).Option("members", 2).Option("step", 0.25).Load())
        {
            Expect(run.Members.SequenceEqual(new[] { "m_1", "m_2" }) && run.Params[0].Unit == "µs", "the lists");
            run.SetParam("tau", 1, 2);
            run.SetInput("u", 3);
            run.Step(4);
            var snapshot = run.Snapshot();
            var before = run.Read("y");
            run.Step(4);
            var after = run.Read("y");
            Expect(after[0] - before[0] == 3 && after[1] - before[1] == 6, "a second's integral");
            run.Restore(snapshot);
            Parallel.For(0, 4, _ => run.Step());
            Expect(run.Read("y").SequenceEqual(after) && run.Time == 1.75 && !run.IsFinished, "the restored run");
        }
    }

    static void Hears()
    {
        using (var run = new Setup("lag.toml", Lag).Load())
        {
            var tone = Enumerable.Range(0, 16000).Select(i => 0.3f * (float)Math.Sin(2 * Math.PI * 200 * i / 16000));
            run.Hear(tone.ToArray(), 16000);
            run.Step(50);
            Expect(Math.Abs(run.Read("f")[0] - 200) < 2, "the tone's pitch");
            run.EndTalk();
        }
    }

    static void RefusesMistakes()
    {
        Fails<ReflexaException>(() => new Setup("größe.toml").Load(), "größe.toml");
        Fails<ReflexaException>(() => new Setup(null).Load(), "NULL");
        var run = new Setup("lag.toml", Lag).Load();
        Fails<ReflexaException>(() => run.SetInput("u", 1, 2), "length 2");
        Fails<ReflexaException>(() => run.Read("y", new double[5]), "length 5");
        Fails<ReflexaException>(() => run.Restore(new byte[3]), "snapshot");
        Fails<ReflexaException>(() => run.Pose(-1), "poses");
        run.Dispose();
        run.Dispose();
        Fails<ObjectDisposedException>(() => run.Step(), "");
    }

    static double ActsAndMoves()
    {
        using (var hall = new Setup("lib:audience/hall").Option("seed", 4).Load())
        {
            hall.FollowPoses();
            hall.Swap("bo", "nervous");
            hall.Step(20);
            hall.SetInput("amplitude", 2.5);
            hall.Step(20);
            var actions = hall.Actions();
            Expect(actions.Any(action => action.Name == "startle" && hall.Members[action.Member] == "bo"), "a startle");
            Expect(actions.Any(action => action.Words.Count > 0 && action.Values.Count > 0), "details");
            var pose = hall.Pose(1);
            Expect(hall.Bones[0].Name == "Hips" && hall.Bones[0].Parent == -1, "the skeleton");
            Expect(pose.Size == 1 && pose.Bones[0].Y > 0.4 && pose.Bones[0].Y < 0.7, "seated hips");
            Expect(pose.Shapes.Any(shape => shape > 0.1), "a face");
            return hall.Read("engagement")[0];
        }
    }

    static void Main()
    {
        // A decimal comma must not reach the library.
        Thread.CurrentThread.CurrentCulture = new CultureInfo("de-DE");
        StepsAndReads();
        Hears();
        RefusesMistakes();
        Console.WriteLine(ActsAndMoves().ToString("G17", CultureInfo.InvariantCulture));
    }
}
