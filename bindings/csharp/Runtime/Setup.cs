using System;
using System.Collections.Generic;
using System.Globalization;

namespace Reflexa
{
    /// <summary>A diagram, and how a run differs from what the diagram says.</summary>
    public sealed class Setup
    {
        readonly string diagram;
        readonly string contents;
        readonly List<KeyValuePair<string, string>> options = new List<KeyValuePair<string, string>>();

        /// <param name="diagram">A path, or a bundled diagram such as "lib:audience/hall".</param>
        /// <param name="contents">The diagram's text, if it is not to be read from its file.</param>
        public Setup(string diagram, string contents = null)
        {
            this.diagram = diagram;
            this.contents = contents;
        }

        /// <summary>Gives an option as a flag of the command would, such as "members", "seed" or "param".</summary>
        public Setup Option(string name, object value)
        {
            var text = Convert.ToString(value, CultureInfo.InvariantCulture);
            options.Add(new KeyValuePair<string, string>(name, text));
            return this;
        }

        /// <summary>Reads and compiles it all, and gives a run before its first step.</summary>
        public Simulation Load()
        {
            SetupHandle setup;
            Native.Check(Native.reflexa_setup_new(diagram, contents, out setup));
            using (setup)
            {
                foreach (var option in options)
                {
                    Native.Check(Native.reflexa_setup_option(setup, option.Key, option.Value));
                }
                SimulationHandle simulation;
                Native.Check(Native.reflexa_load(setup, out simulation));
                return new Simulation(simulation);
            }
        }
    }
}
