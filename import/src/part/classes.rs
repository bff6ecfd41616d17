//! The type that Simulink gives a block's output, as far as other blocks depend on it.

use super::Part;
use crate::matlab::Class;

const DECLARED: &str = "OutDataTypeStr|LogicOutDataTypeMode|OutDataTypeMode|DataType";
const NOT_KEPT: &str = "the data type is not kept, so nothing is rounded or overflows";

impl Part<'_> {
    pub(super) fn declared_class(&self) -> Option<Class> {
        Class::named(self.text(DECLARED, ""))
    }

    /// Of all inputs but a control.
    fn class_of_inputs(&self, control: Option<usize>) -> Class {
        let data = self.inputs.iter().filter(|(index, _)| Some(**index) != control);
        Class::common(data.map(|(_, input)| input.shape.class))
    }
}

/// Old models can have doubles for the results of logic.
fn of_logic(part: &Part) -> Class {
    let follows_model = part.text(DECLARED, "Logical").contains("Logical");
    let is_double = follows_model && part.site.model.setting("BooleanDataType") == Some("off");
    if is_double { Class::Double } else { Class::Boolean }
}

/// `None` where the block's translation has said it.
fn inherited(part: &mut Part) -> Option<Class> {
    Some(match part.block.kind.as_str() {
        "Logic" | "RelationalOperator" | "Compare To Constant" | "Compare To Zero" => of_logic(part),
        kind if kind.starts_with("Detect ") => of_logic(part),
        "Switch" => part.class_of_inputs(Some(1)),
        "MultiPortSwitch" => part.class_of_inputs(Some(0)),
        "ManualSwitch" | "Manual Switch" | "Mux" | "Concatenate" | "Demux" | "MinMax"
        | "InitialCondition" => part.class_of_inputs(None),
        "Selector" | "Delay" => part.inputs.get(&0)?.shape.class,
        "Sum" | "Product" | "Gain" | "Bias" | "DotProduct" | "Math" | "Sqrt" | "UnaryMinus" | "Abs"
        | "Difference" => {
            let classes = || part.inputs.values().map(|input| input.shape.class);
            let counted = if part.text(DECLARED, "").contains("Same as") { 1 } else { usize::MAX };
            let class @ Class::Integer(_) = Class::common(classes().take(counted)) else {
                return Some(Class::Double);
            };
            if classes().take(counted).any(|each| each == Class::Double) {
                return Some(Class::Double);
            }
            part.remark(NOT_KEPT);
            class
        }
        _ => return None,
    })
}

pub fn settle(part: &mut Part) {
    let data_type = part.text("OutDataTypeStr", "");
    let is_narrow =
        ["int", "uint", "fixdt", "sfix", "ufix", "single"].iter().any(|t| data_type.starts_with(t));
    if is_narrow
        && part.block.kind != "DataTypeConversion"
        && !part.outputs.values().all(|o| o.1.shape.is_flag)
    {
        part.remark(NOT_KEPT);
    }
    if let Some(class) = part.declared_class().or_else(|| inherited(part)) {
        for (_, signal) in part.outputs.values_mut() {
            signal.shape.class = class;
        }
    }
}
