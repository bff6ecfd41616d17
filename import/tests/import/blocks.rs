//! Each type of block, with its defaults and its usual options.

use std::f64::consts::PI;

use crate::sketch::Sketch;
use crate::support::{Trace, check, check_said, import, import_with, load};

fn continuous(blocks: &str) -> Trace {
    Trace::of(&Sketch::new("Solver=ode45; StopTime=4", blocks))
}

#[test]
fn sources() {
    check("Step", &[0, 1, 1]);
    check("Step; Time=2; Before=5; After=-1", &[5, 5, -1]);
    check("@Ramp; slope=2; start=1; InitialOutput=3", &[3, 3, 5, 7]);
    check("Sin; Frequency=pi/2; Amplitude=2; Bias=1", &[1, 3, 1, -1]);
    check("Sin; SineType=Sample based; Samples=4; Offset=1; SampleTime=2", &[1, 1, 0, 0, -1]);
    check("DiscretePulseGenerator", &[1, 0, 1, 0]);
    check("DiscretePulseGenerator; Period=3; PhaseDelay=1; SampleTime=2", &[0, 0, 1, 1, 0, 0, 0, 0]);
    check("DiscretePulseGenerator; PulseType=Time based; Period=4; PulseWidth=75", &[1, 1, 1, 0, 1]);
    check("SignalGenerator; WaveForm=square; Frequency=0.25", &[-1, -1, 1, 1, -1]);
    check("SignalGenerator; WaveForm=sawtooth; Frequency=0.25", &[1.0, 0.5, 0.0, -0.5, 1.0]);
    check("@Repeating Sequence; rep_seq_t=[0 2 3]; rep_seq_y=[0 4 0]", &[0, 2, 4, 0, 2]);
    check("@Repeating Sequence Stair", &[3, 1, 4, 2, 1, 3]);
    check("@Counter Limited; uplimit=2", &[0, 1, 2, 0]);
    check("Constant; Value=300.4; OutDataTypeStr=uint8", &[255]);
    check("FromWorkspace; VariableName=[1 10;3 20]", &[5, 10, 15, 20, 25]);
    let held =
        "FromWorkspace; VariableName=[1 10;3 20]; Interpolate=off; OutputAfterFinalValue=Setting to zero";
    check(held, &[0, 10, 10, 20, 0]);
}

#[test]
fn random_numbers_have_their_variance_and_their_sample_time() {
    let sketch = "n: @Band-Limited White Noise; Cov=0.4; Ts=0.1\nnoise: Outport <- n\n\
                  r: UniformRandomNumber; SampleTime=0.1\nuniform: Outport; Port=2 <- r";
    let trace = Trace::of(&Sketch::new("Solver=ode45; StopTime=400", sketch));
    for (name, variance) in [("noise", 0.4 / 0.1), ("uniform", 1.0 / 3.0)] {
        let values = trace.column(name);
        let found = values.iter().map(|value| value * value).sum::<f64>() / values.len() as f64;
        assert!((found / variance - 1.0).abs() < 0.1, "{name}: {found}");
        assert!(values[0] == values[9] && values[9] != values[10]);
    }
}

#[test]
fn arithmetic() {
    check("Sum; Inputs=|+- <- one, t", &[1, 0, -1]);
    check("Sum; Inputs=3 <- t, t, one", &[1, 3]);
    check("Sum; Inputs=- <- v", &[-6]);
    check("Product; Inputs=*/ <- t, u", &[0, -1]);
    check("Product; Inputs=1 <- v", &[6]);
    check("Gain; Gain=[1 0 2]; Multiplication=Matrix(K*u) <- v", &[7]);
    check(
        "g: Gain; Gain=[1 0;0 1;1 1]; Multiplication=Matrix(u*K) <- v\nb: Fcn; Expr=10*u(1)+u[2] <- g",
        &[45],
    );
    check("Fcn; Expr=2^3^2 + -2^2 + !u + (u != 2) <- v", &[61]);
    let matrix = "m: Constant; Value=[1 2;3 4]\np: Product; Multiplication=Matrix(*) <- m, m";
    check(&format!("{matrix}\nb: Sum; Inputs=+ <- p"), &[7 + 10 + 15 + 22]);
    check("Math <- one", &[1f64.exp()]);
    check("Math; Operator=mod <- u, one", &[0]);
    check("n: Constant; Value=-7\nd: Constant; Value=3\nb: Math; Operator=rem <- n, d", &[-1]);
    check("Trigonometry; Operator=atan2 <- one, t", &[PI / 2.0, PI / 4.0]);
    check("Trigonometry; Operator=sinh <- one", &[1f64.sinh()]);
    check("Sqrt; Operator=signedSqrt <- u", &[-2f64.sqrt(), -1.0]);
    check("Abs <- u", &[2, 1, 0, 1]);
    check("Signum <- u", &[-1, -1, 0, 1]);
    check("MinMax; Function=max <- v", &[3]);
    check("MinMax; Inputs=2 <- t, one", &[0, 1, 1]);
    check("Saturate <- u", &[-0.5, -0.5, 0.0, 0.5]);
    check("DeadZone <- u", &[-1.5, -0.5, 0.0, 0.5]);
    check("Quantizer; QuantizationInterval=3 <- t", &[0, 0, 3, 3, 3, 6]);
    check("DataTypeConversion; OutDataTypeStr=boolean <- u", &[1, 1, 0, 1]);
    check("DataTypeConversion; OutDataTypeStr=uint8; SaturateOnIntegerOverflow=off <- u", &[254, 255, 0]);
    check("g: Gain; Gain=0.75 <- u\nb: DataTypeConversion; OutDataTypeStr=int8 <- g", &[-1, 0, 0, 0, 1]);
}

#[test]
fn tables_extend_their_ends_unless_told_not_to() {
    let table = "Lookup_n-D; NumberOfTableDimensions=1; BreakpointsForDimension1=1:2:3; Table=[10 20]";
    check(&format!("{table} <- t"), &[5, 10, 15, 20, 25]);
    check(&format!("{table}; ExtrapMethod=Clip <- t"), &[10, 10, 15, 20, 20]);
    check(&format!("{table}; InterpMethod=Flat <- t"), &[10, 10, 10, 20, 20]);
    check("Lookup; InputValues=[0 3]; OutputValues=[1 2]; LookUpMeth=Use Input Nearest <- t", &[1, 1, 2]);
    check("Lookup2D; RowIndex=[0 1]; ColumnIndex=[0 2]; OutputValues=[0 2;10 12] <- t, one", &[1, 11, 21]);
}

#[test]
fn all_but_zero_is_true() {
    check("Logic <- u, one", &[1, 1, 0, 1]);
    check("Logic; Operator=NOT <- u", &[0, 0, 1, 0]);
    check("Logic; Operator=XOR; Inputs=3 <- u, t, one", &[0, 1, 0, 1]);
    check("Logic; Operator=NOR <- u, t", &[0, 0, 0]);
    check("Switch; Criteria=u2 ~= 0 <- t, u, one", &[0, 1, 1, 3]);
    let stopped = Trace::of(&Sketch::discrete("s: Step; Time=2; After=-1\nend: Stop <- s"));
    assert_eq!(stopped.column("time"), [0.0, 1.0, 2.0]);
}

#[test]
fn choices() {
    check("Switch <- t, u, one", &[1, 1, 2, 3]);
    check("Switch; Criteria=u2 > Threshold <- t, u, one", &[1, 1, 1, 3]);
    check("ManualSwitch <- t, one", &[0, 1, 2]);
    check("@Manual Switch; sw=0 <- t, one", &[1, 1, 1]);
    check("MultiPortSwitch; Inputs=2 <- t, one, u", &[-2, 1, 0, 1]);
    check("MultiPortSwitch; Inputs=2; DataPortOrder=Zero-based contiguous <- t, one, u", &[1, -1, 0]);
    check("RelationalOperator <- t, one", &[0, 1, 1]);
    check("@Compare To Constant; relop=~=; const=1 <- t", &[1, 0, 1]);
    let relay = "Relay; OnSwitchValue=0.5; OffSwitchValue=-0.5; OffOutputValue=-3 <- s";
    check(&format!("s: Sin; Frequency=pi/2\nb: {relay}"), &[-3, 1, 1, -3, -3, 1]);
}

#[test]
fn sampled_states() {
    check("UnitDelay; InitialCondition=9 <- t", &[9, 0, 1]);
    check("UnitDelay; SampleTime=2 <- t", &[0, 0, 0, 0, 2, 2, 4]);
    check("Delay; InitialCondition=9 <- t", &[9, 9, 0, 1]);
    check("s: Step; Time=3\nb: Delay; InitialCondition=9; ExternalReset=Rising <- t, s", &[9, 9, 0, 9, 9, 3]);
    check("Memory; X0=4 <- t", &[4, 0, 1]);
    check("ZeroOrderHold; SampleTime=3 <- t", &[0, 0, 0, 3, 3, 3, 6]);
    check("Gain; SampleTime=2 <- t", &[0, 0, 2, 2]);
    check("z: ZeroOrderHold; SampleTime=2 <- t\nb: UnitDelay; SampleTime=-1 <- z", &[0, 0, 0, 0, 2, 2]);
    check("InitialCondition; Value=7 <- t", &[7, 1, 2]);
    check("s: Step; After=3; Before=0.5\nb: RateLimiter <- s", &[0.5, 1.5, 2.5, 3.0]);
    check("DiscreteTransferFcn <- one", &[0.0, 1.0, 0.5, 0.75]);
    check("@Transfer Fcn First Order; PoleZ=0.5 <- one", &[0.5, 0.75]);
    check("@Detect Rise Positive <- u", &[0, 0, 0, 1, 0]);
    check("DiscreteFilter <- one", &[1.0, 0.5, 0.75]);
    check("DiscreteTransferFcn; InitialStates=4 <- one", &[4.0, -1.0, 1.5]);
    check("DiscreteStateSpace; A=0.5; D=0; X0=4 <- one", &[4.0, 3.0, 2.5]);
}

#[test]
fn the_three_sums_of_a_discrete_integrator() {
    let sum = |options: &str| format!("DiscreteIntegrator; gainval=2; InitialCondition=1; {options} <- t");
    check(&sum("SampleTime=1"), &[1, 1, 3, 7]);
    check(&sum("IntegratorMethod=Integration: Backward Euler"), &[1, 3, 7, 13]);
    check(&sum("IntegratorMethod=Integration: Trapezoidal"), &[1, 2, 5, 10]);
    check(&sum("IntegratorMethod=Accumulation: Forward Euler; SampleTime=2"), &[1, 1, 1, 1, 5, 5, 13]);
    check(&sum("LimitOutput=on; UpperSaturationLimit=5"), &[1, 1, 3, 5, 5]);
    let backward = "DiscreteIntegrator; IntegratorMethod=Integration: Backward Euler";
    check(&format!("{backward} <- one"), &[0, 1, 2]);
    check(&format!("{backward}; InitialConditionSetting=Auto <- one"), &[1, 2, 3]);
}

#[test]
fn a_reset_acts_in_its_own_step() {
    for kind in ["Integrator", "DiscreteIntegrator"] {
        let reset = |how: &str| {
            let pulse = "p: DiscretePulseGenerator; Period=9; PulseWidth=2; PhaseDelay=2";
            format!("{pulse}\nb: {kind}; InitialCondition=5; ExternalReset={how} <- one, p")
        };
        check(&reset("rising"), &[5, 6, 5, 6, 7, 8]);
        check(&reset("falling"), &[5, 6, 7, 8, 5, 6]);
        check(&reset("either"), &[5, 6, 5, 6, 5, 6]);
        check(&reset("level"), &[5, 6, 5, 5, 5, 6]);
        // From below 0 through 0 to above it is one edge.
        check(&format!("{kind}; ExternalReset=rising <- one, u"), &[0, 1, 0, 1, 2]);
        check(
            &format!("{kind}; ExternalReset=rising; InitialConditionSource=external <- one, u, t"),
            &[0, 1, 2, 3],
        );
    }
}

#[test]
fn a_state_port_closes_a_reset_loop() {
    let sawtooth = "full: @Compare To Constant; relop=>=; const=3 <- b.state\n\
                    b: Integrator; ExternalReset=rising; ShowStatePort=on <- one, full";
    check(sawtooth, &[0, 1, 2, 0, 1, 2, 0]);
}

#[test]
fn linear_systems_follow_their_closed_forms() {
    let trace = continuous(
        "one: Constant
         a: TransferFcn <- one
         b: ZeroPole; Zeros=[]; Poles=[-1+2i, -1-2i]; Gain=5 <- one
         c: StateSpace; A=[0 1;-4 0]; B=[0;0]; C=[1 0]; D=0; X0=[1;0] <- one
         d: SecondOrderIntegrator; ICDXDT=-1 <- one
         e: TransportDelay; DelayTime=1.5 <- a
         f: Derivative <- d
         y: Scope <- a, b, c, d, d.2, e, f"
            .replace("         ", "")
            .as_str(),
    );
    let critical = |t: f64| 1.0 - (1.0 + t) * (-t).exp();
    trace.follows("y_1", 1e-6, critical);
    trace.follows("y_2", 1e-6, |t| 1.0 - (-t).exp() * ((2.0 * t).cos() + 0.5 * (2.0 * t).sin()));
    trace.follows("y_3", 1e-6, |t| (2.0 * t).cos());
    trace.follows("y_4", 1e-9, |t| t * t / 2.0 - t);
    trace.follows("y_5", 1e-9, |t| t - 1.0);
    trace.follows("y_6", 1e-6, |t| critical((t - 1.5).max(0.0)));
    trace.follows("y_7", 1e-2, |t| if t > 0.0 { t - 1.0 } else { 0.0 });
}

#[test]
fn a_ball_bounces() {
    let trace = continuous(
        "g: Constant; Value=-2\n\
         ball: SecondOrderIntegrator; ICX=1; LimitX=on; LowerLimitX=0; ICDXDT=0\
         ; ICSourceDXDT=external; ReinitDXDTwhenXreachesSaturation=on <- g, loss\n\
         before: Memory <- ball.2\n\
         loss: Gain; Gain=-1 <- before\n\
         y: Outport <- ball",
    );
    trace.follows("y", 0.03, |t| 1.0 - ((t + 1.0) % 2.0 - 1.0).powi(2));
}

#[test]
fn a_controller_in_each_of_its_forms() {
    let pid = "P=2; I=3; D=0.5; N=4";
    let trace = continuous(&format!(
        "one: Constant\nnever: Ground\n\
         a: @PID Controller; {pid} <- one\n\
         b: @PID Controller; {pid}; Form=Ideal <- one\n\
         c: @PID Controller; {pid}; ExternalReset=rising <- one, never\n\
         d: @PID Controller; {pid}; Controller=PI; LimitOutput=on; UpperSaturationLimit=5 <- one\n\
         y: Scope <- a, b, c, d"
    ));
    let rest = |t: f64| 3.0 * t + 2.0 * (-4.0 * t).exp();
    trace.follows("y_1", 1e-6, |t| 2.0 + rest(t));
    trace.follows("y_2", 1e-6, |t| 2.0 * (1.0 + rest(t)));
    trace.follows("y_3", 1e-6, |t| 2.0 + rest(t));
    trace.follows("y_4", 1e-6, |t| (2.0 + 3.0 * t).min(5.0));

    let discrete = "@PID Controller; TimeDomain=Discrete-time; P=2; I=3; D=0.5; N=0.5";
    check(&format!("{discrete} <- one"), &[2.25, 5.125, 8.0625]);
    check(&format!("{discrete}; UseFilter=off; IntegratorMethod=Backward Euler <- one"), &[5.5, 8.0, 11.0]);
}

#[test]
fn a_fuzzy_controller_takes_its_rules_along() {
    let folder = tempfile::tempdir().unwrap();
    let sets = "Range=[0 1]\nNumMFs=2\nMF1='low':'trimf',[-1 0 1]\nMF2='high':'trimf',[0 1 2]\n";
    let rules = format!(
        "[System]\nName='r'\nType='sugeno'\nNumInputs=1\nNumOutputs=1\nNumRules=2\nAndMethod='prod'\n\
         OrMethod='max'\nImpMethod='prod'\nAggMethod='sum'\nDefuzzMethod='wtaver'\n[Input1]\nName='x'\n{sets}\
         [Output1]\nName='y'\nRange=[0 20]\nNumMFs=2\nMF1='a':'constant',[10]\nMF2='b':'constant',[20]\n\
         [Rules]\n1, 1 (1) : 1\n2, 2 (1) : 1\n"
    );
    std::fs::write(folder.path().join("Rules.fis"), rules).unwrap();
    let sketch = Sketch::discrete(
        "x: Constant; Value=0.25\nb: @Fuzzy Logic Controller; FIS='../rules' <- x\ny: Outport <- b",
    );
    let beside = reflexa_import::Import { model: folder.path().join("m.slx"), ..Default::default() };
    Trace::of_model(&load(&import_with(&beside, &sketch)).unwrap()).starts("y", &[12.5]);
    assert!(import(&sketch).account.to_string().contains("not in a file rules.fis beside the model"));
}

#[test]
fn a_switch_has_no_threshold_for_a_boolean() {
    let test = "is: @Compare To Zero; relop=> <- u";
    check(&format!("{test}\nb: Switch <- t, is, one"), &[1, 1, 1, 3]);
    check(&format!("{test}\nd: UnitDelay <- is\nb: Switch; Threshold=5 <- t, d, one"), &[1, 1, 1, 1, 4]);
    let latch = "kept: UnitDelay <- s\nyes: Constant; Value=true\ns: Switch <- yes, is, kept";
    check(&format!("{test}\n{latch}\nb: Switch <- t, s, one"), &[1, 1, 1, 3]);
    check("no: Constant; Value=false\nb: Switch <- t, no, one", &[1, 1, 1]);
    check(
        &format!("{test}\nd: DataTypeConversion; OutDataTypeStr=double <- is\nb: Switch <- t, d, one"),
        &[0, 1, 2],
    );
    let old =
        "t: Clock\none: Constant\nis: Logic; Operator=NOT <- one\ns: Switch <- t, is, one\ny: Outport <- s";
    Trace::of(&Sketch::new("Solver=ode1; FixedStep=1; StopTime=3; BooleanDataType=off", old))
        .starts("y", &[0, 1, 2]);
}

#[test]
fn arithmetic_on_integers_is_named() {
    check_said("c: Constant; Value=uint8(200)\nb: Sum <- c, c", "`b`: the data type is not kept");
    check_said(
        "c: Constant; Value=uint8(1)\nn: UnitDelay <- b\nb: Sum <- n, c",
        "`b`: the data type is not kept",
    );
}

#[test]
fn what_would_lose_the_shape_of_a_matrix_is_a_gap() {
    let row = "r: Constant; Value=[3 4]; VectorParams1D=off";
    for blocks in [
        "m: Gain; Gain=[1 2;3 4] <- one\nb: Math; Operator=transpose <- m",
        "m: Constant; Value=[1 2;3 4]\nb: Selector; Indices=2 <- m",
        "b: Gain; Gain=[1;2]; Multiplication=Matrix(K*u) <- r",
        "b: Sum; Inputs=+; CollapseMode=Specified dimension <- r",
    ] {
        check_said(&format!("{row}\n{blocks}"), "`b`: a gap");
    }
    check(&format!("{row}\nb: Sum; Inputs=+; CollapseMode=Specified dimension; CollapseDim=2 <- r"), &[7]);
    check("Fcn; Expr=(u + 2)^2 + u(2) <- v", &[11]);
}

#[test]
fn a_recording_keeps_its_first_and_last_samples() {
    check(
        "FromWorkspace; VariableName=[2 5;3 7]; OutputAfterFinalValue=Holding final value",
        &[1, 3, 5, 7, 7],
    );
    let blocks = "f: FromWorkspace; VariableName=[0 1;.3 2;.7 4]; Interpolate=off; \
        OutputAfterFinalValue=Setting to zero\ny: Outport <- f";
    let trace = Trace::of(&Sketch::new("Solver=ode1; FixedStep=0.1; StopTime=1", blocks));
    trace.starts("y", &[1, 1, 1, 2, 2, 2, 2, 4, 0]);
}

#[test]
fn the_old_lookup_takes_the_side_of_a_jump_that_faces_the_origin() {
    check("Lookup; InputValues=[-2 0 0 2]; OutputValues=[-1 -1 3 3] <- u", &[-1, -1, 1, 3]);
    let table = "InputValues=[-2 -1 -1 0 0 0 1 1 2]; OutputValues=[-1 -1 -2 -2 1 2 2 1 1]";
    check(&format!("Lookup; {table} <- u"), &[-1, -2, 1, 2, 1]);
}
