using System;
using System.Collections.Generic;
using System.IO;
using UnityEngine;

namespace Reflexa
{
    /// <summary>Steps a diagram in the game's time, and gives each member an avatar under this object.</summary>
    public sealed class ReflexaAudience : MonoBehaviour
    {
        [Tooltip("A bundled diagram, or a path within StreamingAssets")]
        public string diagram = "lib:audience/hall";

        [Tooltip("As the command's flags, such as members=20 or set=bored")]
        public string[] options = { };

        [Tooltip("Humanoids in a T-pose, facing along z. The members take them in turn")]
        public Animator[] avatars = { };

        [Tooltip("What an avatar's meshes put before the name of a blend shape, such as Fcl_ALL_")]
        public string[] shapePrefixes = { "" };

        public Simulation Simulation { get; private set; }

        public event Action<MemberAction> Acted;

        readonly List<AvatarPoser> posers = new List<AvatarPoser>();
        MemberPose pose;
        double owedSeconds;

        void Awake()
        {
            // Should loading fail, Unity shows why, and nothing is stepped.
            enabled = false;
            var isBundled = diagram.StartsWith("lib:", StringComparison.Ordinal);
            var setup = new Setup(isBundled ? diagram : Path.Combine(Application.streamingAssetsPath, diagram));
            foreach (var option in options)
            {
                var parts = option.Split(new[] { '=' }, 2);
                setup.Option(parts[0].Trim(), parts.Length == 2 ? parts[1].Trim() : "");
            }
            Simulation = setup.Load();
            foreach (var warning in Simulation.Warnings)
            {
                Debug.LogWarning(warning, this);
            }
            if (avatars.Length > 0)
            {
                AddAvatars();
            }
            enabled = true;
        }

        void AddAvatars()
        {
            Simulation.FollowPoses();
            foreach (var member in Simulation.Members)
            {
                var avatar = Instantiate(avatars[posers.Count % avatars.Length], transform);
                avatar.name = member;
                posers.Add(new AvatarPoser(avatar, Simulation, shapePrefixes));
            }
        }

        void Update()
        {
            owedSeconds += Time.deltaTime;
            var steps = (int)(owedSeconds / Simulation.StepSize);
            owedSeconds -= steps * Simulation.StepSize;
            Simulation.Step(steps);
            foreach (var action in Simulation.Actions())
            {
                Acted?.Invoke(action);
            }
        }

        // After the animators, which would undo the poses.
        void LateUpdate()
        {
            if (Simulation.StepsTaken == 0)
            {
                return;
            }
            for (var member = 0; member < posers.Count; member++)
            {
                pose = Simulation.Pose(member, pose);
                posers[member].Apply(pose);
            }
        }

        void OnDestroy() => Simulation?.Dispose();
    }
}
